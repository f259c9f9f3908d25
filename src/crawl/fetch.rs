//! One request, through Spider's client and body reader. It follows no redirect and retries nothing.

use std::error::Error;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use http::header::{self, HeaderMap, HeaderName};
use spider::configuration::RedirectPolicy;
use spider::page::AntiBotTech;
use spider::reqwest::{self, Client, Proxy};
use spider::tokio_stream::StreamExt;
use spider::website::Website;
use url::Url;

use super::guard::{Guard, Resolver, Unresolved};
use super::robots::{self, AGENT};
use super::{address, lists};
use crate::corpus::Validators;
use crate::document::{Reason, Skip};
use crate::error::{Failure, Result};
use crate::extract::{ContentType, MAX_PAGE_BYTES, too_large};

/// Short, so that a machine with no network is told so at once.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(8);
/// Enough of an error page or a redirect to know a bot wall by, and to keep the connection.
const MAX_NOTICE_BYTES: usize = 256 << 10;

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    /// Decompressed; or why it was not read whole.
    pub body: Result<Vec<u8>, Skip>,
    pub is_bot_wall: bool,
}

impl Response {
    pub fn header(&self, name: HeaderName) -> Option<String> {
        self.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
    }

    pub fn content_type(&self) -> ContentType {
        content_type(&self.headers)
    }

    pub fn is_redirect(&self) -> bool {
        matches!(self.status, 301 | 302 | 303 | 307 | 308)
    }

    pub fn retry_after(&self) -> Option<Duration> {
        let value = self.header(header::RETRY_AFTER)?;
        let until = || httpdate::parse_http_date(&value).ok()?.duration_since(SystemTime::now()).ok();
        let wait = value.trim().parse().ok().map(Duration::from_secs).or_else(until)?;
        Some(wait.min(Duration::from_secs(365 * 86_400)))
    }
}

fn content_type(headers: &HeaderMap) -> ContentType {
    ContentType::parse(headers.get(header::CONTENT_TYPE).map_or(b"", |value| value.as_bytes()))
}

pub fn user_agent(contact: Option<&str>) -> String {
    let contact = contact.map(|contact| percent_encoding::utf8_percent_encode(contact, percent_encoding::CONTROLS));
    let contact = contact.map(|contact| format!("; +{contact}")).unwrap_or_default();
    format!("{AGENT}/{} (word frequency crawler{contact})", env!("CARGO_PKG_VERSION"))
}

#[derive(Clone)]
pub struct Fetcher(Client);

impl Fetcher {
    pub fn new(contact: Option<&str>, proxy: Option<&Url>, timeout: Duration, guard: Arc<Guard>) -> Result<Self> {
        let failed = |error: reqwest::Error| Failure::Crawler(innermost(&error).to_string());
        let mut website = Website::new("");
        website.with_user_agent(Some(&user_agent(contact))).with_redirect_policy(RedirectPolicy::None);
        let builder = website
            .configure_base_client()
            .connect_timeout(CONNECT_TIMEOUT.min(timeout))
            .read_timeout(timeout)
            .timeout(timeout)
            .pool_max_idle_per_host(1)
            .pool_idle_timeout(Duration::from_secs(5))
            .dns_resolver(Arc::new(Resolver(guard)))
            .no_proxy();
        let builder = match proxy {
            Some(proxy) => builder.proxy(Proxy::all(proxy.as_str()).map_err(failed)?),
            None => builder,
        };
        builder.build().map(Self).map_err(failed)
    }

    /// `validators` is `None` for robots.txt.
    pub async fn get(&self, url: &Url, validators: Option<&Validators>) -> Result<Response, Skip> {
        let mut request = self
            .0
            .get(url.clone())
            .header(header::ACCEPT, "text/html,application/xhtml+xml,text/plain;q=0.9,*/*;q=0.5");
        // Without a stamp nothing is stored that "not modified" could refer to.
        if let Some(known) = validators.filter(|known| known.stamp.is_some()) {
            for (name, value) in
                [(header::IF_NONE_MATCH, &known.etag), (header::IF_MODIFIED_SINCE, &known.last_modified)]
            {
                if let Some(value) = value {
                    request = request.header(name, value);
                }
            }
        }
        let response = request.send().await.map_err(|error| explain(&error, Reason::Connection))?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let is_robots = validators.is_none();
        let announced = content_type(&headers);
        let limit = match (status, announced.media_type.as_str()) {
            (200..300, _) if is_robots => Ok(robots::MAX_BYTES),
            (200..300, _) if announced.format(url.as_str(), b"").is_some() => Ok(MAX_PAGE_BYTES),
            (200..300, kind) if lists::may_be_list(kind) || address::is_packed_list(url) => Ok(lists::MAX_BYTES),
            (200..300, kind) => Err(Reason::UnsupportedFormat.because(kind)),
            _ => Ok(MAX_NOTICE_BYTES),
        };
        let may_cut = is_robots || !(200..300).contains(&status);
        let (body, is_walled) = match limit {
            Ok(limit) if !may_cut && response.content_length().is_some_and(|length| length > limit as u64) => {
                (Err(too_large(limit)), false)
            }
            Ok(limit) => read_body(response, limit, may_cut).await,
            Err(skip) => (Err(skip), false),
        };
        // Spider's signs also match ordinary pages that only pass through such a service.
        Ok(Response { status, headers, body, is_bot_wall: is_walled && status == 403 })
    }
}

/// Spider's own limit is an environment variable, and it reports every fault alike. So the stream
/// that it reads passes through here, where it is cut off and its fault is noted.
async fn read_body(response: reqwest::Response, limit: usize, may_cut: bool) -> (Result<Vec<u8>, Skip>, bool) {
    let (url, status, headers) = (response.url().to_string(), response.status(), response.headers().clone());
    let fault = Arc::new(OnceLock::new());
    let (noted, mut room) = (fault.clone(), Some(limit));
    let stream = response.bytes_stream().map_while(move |chunk| {
        let mut chunk = chunk.map_err(|error| noted.set(explain(&error, Reason::CutShort))).ok()?;
        let left = room?;
        room = left.checked_sub(chunk.len());
        if room.is_none() && !may_cut {
            noted.get_or_init(|| too_large(limit));
            return None;
        }
        chunk.truncate(left);
        Some(Ok::<_, std::convert::Infallible>(chunk))
    });
    let mut limited = http::Response::new(reqwest::Body::wrap_stream(stream));
    (*limited.status_mut(), *limited.headers_mut()) = (status, headers);
    let page = spider::utils::handle_response_bytes(limited.into(), &url, false).await;
    let body = match fault.get() {
        Some(fault) => Err(fault.clone()),
        None if page.content_truncated => Err(Reason::Timeout.into()),
        None => Ok(page.content.unwrap_or_default()),
    };
    (body, page.anti_bot_tech != AntiBotTech::None)
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}

fn innermost<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    causes(error).last().unwrap_or(error)
}

fn explain(error: &reqwest::Error, otherwise: Reason) -> Skip {
    let cause = innermost(error);
    let is_https = error.url().is_some_and(|url| url.scheme() == "https");
    // The system's own errors come from the socket; what else ends a connection attempt is TLS.
    let is_socket =
        causes(error).any(|cause| cause.downcast_ref::<std::io::Error>().is_some_and(|io| io.raw_os_error().is_some()));
    let reason = match causes(error).find_map(|cause| cause.downcast_ref::<Unresolved>()) {
        Some(unresolved) => unresolved.reason,
        None if error.is_timeout() => Reason::Timeout,
        None if error.is_connect() && is_https && !is_socket && !cause.to_string().contains("tunnel") => Reason::Tls,
        None => otherwise,
    };
    reason.because(cause)
}

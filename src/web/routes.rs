//! Which view answers each address, and the way from a request to a view and back.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::{BytesRejection, PathRejection};
use axum::extract::{DefaultBodyLimit, Multipart, Path, Request, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};

use super::params::{RequestParams, UI_PARAMETER};
use super::reply::{Outcome, Problem, Reply};
use super::{App, api, download, feeds, guard, pages, uploads};

const MAX_FORM_BYTES: usize = 1 << 20;

type View = fn(&App, &RequestParams) -> Outcome;
type Route = MethodRouter<Arc<App>>;

/// What a view's reply depends on, beside the request.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// On the corpus alone, so it is cached.
    Corpus,
    /// On the corpus alone, so it is cached. Its query is also logged.
    Search,
    Live,
}

pub fn router(app: Arc<App>) -> Router {
    use Kind::{Corpus, Live, Search};
    let css = "text/css; charset=utf-8";
    Router::new()
        .route("/", view(Corpus, pages::dictionary))
        .route("/download", view(Live, download::download))
        .route("/word", view(Corpus, pages::word))
        .route("/word/{*word}", view(Corpus, pages::word))
        .route("/kwic", view(Corpus, pages::kwic))
        .route("/search", view(Search, pages::search))
        .route("/similar", view(Corpus, pages::similar))
        .route("/text", view(Corpus, pages::text))
        .route("/queries", view(Live, pages::queries))
        .route("/compare", view(Live, pages::compare))
        .route("/compare/upload", post(upload).layer(DefaultBodyLimit::max(uploads::MAX_BYTES + MAX_FORM_BYTES)))
        .route("/crawl", view(Live, pages::crawl).merge(form(pages::steer)))
        .route("/crawl/progress", view(Live, pages::progress))
        .route("/sites", view(Corpus, pages::sites))
        .route("/urls", view(Corpus, pages::urls))
        .route("/search.rss", view(Corpus, feeds::rss))
        .route("/opensearch.xml", view(Live, feeds::description))
        .route("/suggest.json", view(Corpus, feeds::completions))
        .route("/api/v1/top", view(Corpus, api::top))
        .route("/api/v1/word", view(Corpus, api::word))
        .route("/api/v1/word/{*word}", view(Corpus, api::word))
        .route("/api/v1/kwic", view(Corpus, api::kwic))
        .route("/api/v1/search", view(Search, api::search))
        .route("/api/v1/suggest", view(Corpus, api::suggest))
        .route("/api/v1/status", view(Corpus, api::status))
        .route("/api/v1/urls", view(Corpus, api::urls))
        .route("/assets/style.css", asset(css, include_str!("assets/style.css")))
        .route("/assets/report.css", asset(css, pages::report_style()))
        .route("/assets/script.js", asset("text/javascript; charset=utf-8", include_str!("assets/script.js")))
        .route("/assets/icon.svg", asset("image/svg+xml", include_str!("assets/icon.svg")))
        .fallback(view(Live, |_, _| Err(Problem::not_found("there is no such page"))))
        .layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
        .layer(middleware::from_fn_with_state(app.clone(), guarded))
        .with_state(app)
}

async fn guarded(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let mut response = match app.guard.refusal(request.method(), request.headers()) {
        Some(why) => (StatusCode::FORBIDDEN, why).into_response(),
        None => next.run(request).await,
    };
    guard::protect(response.headers_mut());
    response
}

fn asset(media_type: &str, text: impl Into<Bytes>) -> Route {
    let reply = Reply::new(media_type, text).with(header::CACHE_CONTROL, "max-age=600");
    get(move || std::future::ready(reply.clone()))
}

fn view(kind: Kind, view: View) -> Route {
    get(move |State(app), word: Result<Path<String>, PathRejection>, uri: Uri, headers: HeaderMap| {
        let mut params = RequestParams::new(uri.path(), uri.query().unwrap_or_default().as_bytes(), &headers);
        word.into_iter().for_each(|Path(word)| params.add("word", word));
        answer(app, params, move |app, params| {
            if let (Kind::Search, Some(log), Some(query)) = (kind, &app.queries, params.text("q"))
                && params.text("page").or(params.text("offset")).is_none()
            {
                log.note(query)?;
            }
            match kind {
                Kind::Live => view(app, params),
                Kind::Search if !app.peers.is_empty() => view(app, params),
                _ => {
                    let request = format!("{} {}{uri}", params.ui_language.code(), params.origin);
                    app.replies.get_or_make(app.corpus.generation(), request, || view(app, params))
                }
            }
        })
    })
}

fn form(view: View) -> Route {
    post(move |State(app), uri: Uri, headers: HeaderMap, body: Result<Bytes, BytesRejection>| {
        let params = RequestParams::new(uri.path(), body.as_deref().unwrap_or_default(), &headers);
        answer(app, params, move |app, params| match body {
            Ok(_) => view(app, params),
            Err(refusal) => Err(Problem::new(refusal.status(), "the form is cut short, or over the limit of 1 MB")),
        })
    })
}

async fn upload(State(app): State<Arc<App>>, headers: HeaderMap, form: Multipart) -> Reply {
    let mut params = RequestParams::new("/compare", &[], &headers);
    let file = uploads::receive(form, &mut params).await;
    answer(app, params, |app, params| Ok(Reply::see(&params.with(&[("list", &app.uploads.keep(&file?)?)])))).await
}

/// The server drops a request's future when its connection closes, and this with it.
struct Waiting(Arc<AtomicBool>);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

async fn answer(
    app: Arc<App>,
    params: RequestParams,
    work: impl FnOnce(&App, &RequestParams) -> Outcome + Send + 'static,
) -> Reply {
    let _waiting = Waiting(params.is_abandoned.clone());
    let answered = tokio::task::spawn_blocking(move || {
        let reply = work(&app, &params).unwrap_or_else(|problem| match params.path.starts_with("/api/") {
            true => api::problem(&problem),
            false => pages::problem(&params, &problem),
        });
        let reply = reply.with(header::CACHE_CONTROL, "private, no-cache");
        match params.text(UI_PARAMETER) {
            Some(_) => {
                let cookie =
                    format!("{UI_PARAMETER}={}; Path=/; Max-Age=31536000; SameSite=Lax", params.ui_language.code());
                reply.with(header::SET_COOKIE, &cookie)
            }
            None => reply,
        }
    });
    let fault =
        |_| api::problem(&Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "the request met a fault in freqdict"));
    answered.await.unwrap_or_else(fault)
}

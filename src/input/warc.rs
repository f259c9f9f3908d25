//! WARC 1.0 and 1.1, and Common Crawl's WET. The `warc` crate reads headers and bodies of any length into memory.

use std::io::{self, BufRead, Read};

use httparse::{EMPTY_HEADER, Header, ParserConfig, Status};

use super::archives::decoder;
use super::item::Content;
use super::kind::Codec;
use super::rows::Names;
use super::walk::{Place, Step, Walk};
use crate::document::{Body, Reason, Skip};
use crate::extract::{ContentType, MAX_PAGE_BYTES, too_large};

const MAX_HEAD_BYTES: u64 = 1 << 20;
const MAX_FIELDS: usize = 256;

/// A body as it was sent. Undoing its codings is left to a worker.
pub struct Response {
    url: String,
    content_type: ContentType,
    is_chunked: bool,
    coding: String,
    pub body: Vec<u8>,
}

fn value(fields: &[Header<'_>], name: &str) -> String {
    let field = fields.iter().find(|field| field.name.eq_ignore_ascii_case(name));
    field.map(|field| String::from_utf8_lossy(field.value).trim().to_owned()).unwrap_or_default()
}

/// The lines up to and with the first empty one, after any empty ones.
fn head(stream: &mut dyn BufRead) -> io::Result<Vec<u8>> {
    let (mut head, mut stream) = (Vec::new(), stream.take(MAX_HEAD_BYTES));
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") && stream.read_until(b'\n', &mut head)? > 0 {
        if head.trim_ascii().is_empty() {
            head.clear();
        }
    }
    Ok(head)
}

/// Real servers break the grammar, and so do some crawlers.
fn parse<'a>(head: &'a [u8], fields: &'a mut [Header<'a>]) -> Option<httparse::Response<'a, 'a>> {
    let (mut response, mut config) = (httparse::Response::new(fields), ParserConfig::default());
    config.allow_obsolete_multiline_headers_in_responses(true).allow_spaces_after_header_name_in_responses(true);
    config.allow_multiple_spaces_in_response_status_delimiters(true).ignore_invalid_headers_in_responses(true);
    matches!(config.parse_response(&mut response, head), Ok(Status::Complete(_))).then_some(response)
}

impl Walk<'_> {
    pub fn warc(&mut self, place: &Place, stream: &mut dyn BufRead) -> Step {
        for number in 1.. {
            let damaged = |what: &str| Reason::Damaged.because(format_args!("record {number} {what}"));
            let written = head(stream)?;
            if written.is_empty() {
                break;
            }
            // After its first line, a record's header has the grammar of HTTP's.
            let lines = written.strip_prefix(b"WARC/").and_then(|rest| rest.get(memchr::memchr(b'\n', rest)?..));
            let (as_http, mut fields) =
                ([b"HTTP/1.1 200 OK\r", lines.unwrap_or_default()].concat(), [EMPTY_HEADER; MAX_FIELDS]);
            let header = parse(&as_http, &mut fields).ok_or_else(|| damaged("has no WARC header"))?;
            let field = |name| value(header.headers, name);
            let mut block = stream.take(field("Content-Length").parse().map_err(|_| damaged("has no length"))?);
            // WARC 1.0 put addresses in angle brackets by mistake, and wget followed it.
            let url = field("WARC-Target-URI").trim_matches(['<', '>']).to_owned();
            let is_page = url.starts_with("http") && !url.ends_with("/robots.txt");
            let content = match field("WARC-Type").as_str() {
                "response" if is_page => Some(response(&url, &mut block)?),
                "resource" if is_page || url.starts_with("file:") => {
                    Some(resource(&url, &field("Content-Type"), &mut block)?)
                }
                "conversion" => Some(payload(&mut block)?.map(|text| {
                    Content::Read(Body::Row {
                        text: crate::extract::decode(&text, Some("utf-8")).into_owned(),
                        title: None,
                        date: None,
                    })
                })),
                "revisit" if is_page => {
                    Some(Err(Reason::Repeated.because("a revisit record, whose text is in an earlier one")))
                }
                _ => None,
            };
            io::copy(&mut block, &mut io::sink())?;
            if block.limit() > 0 {
                return Err(damaged("breaks off").into());
            }
            match content {
                // It must not take the place of the page's text.
                Some(Err(Skip { reason, detail })) => {
                    self.row(
                        place,
                        number,
                        Names::default(),
                        Err(reason.because(format_args!("{url}: {}", detail.unwrap_or_default()))),
                    )?;
                }
                Some(content) => self.row(
                    place,
                    number,
                    Names { url: Some(url).filter(|url| !url.is_empty()), ..Names::default() },
                    content,
                )?,
                None => {}
            }
        }
        Ok(())
    }
}

/// The outer error ends the file, and the inner one only the record.
type Record<T> = io::Result<Result<T, Skip>>;

fn payload(block: &mut dyn Read) -> Record<Vec<u8>> {
    let mut bytes = Vec::new();
    let is_over = block.take(MAX_PAGE_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_PAGE_BYTES;
    Ok(if is_over { Err(too_large(MAX_PAGE_BYTES)) } else { Ok(bytes) })
}

fn resource(url: &str, content_type: &str, block: &mut dyn Read) -> Record<Content> {
    let content_type = ContentType::parse(content_type.as_bytes());
    Ok(payload(block)?.and_then(|bytes| content_type.body(url, bytes)).map(Content::Read))
}

fn response(url: &str, block: &mut dyn BufRead) -> Record<Content> {
    let (written, mut fields) = (head(block)?, [EMPTY_HEADER; MAX_FIELDS]);
    // Some crawlers note HTTP/2 or HTTP/3 in the status line.
    let written = [b"HTTP/1.1", &written[memchr::memchr(b' ', &written).unwrap_or(0)..]].concat();
    let Some(header) = parse(&written, &mut fields) else {
        return Ok(Err(Reason::Damaged.because("it has no HTTP header")));
    };
    let field = |name| value(header.headers, name).to_ascii_lowercase();
    let content_type = ContentType::parse(field("Content-Type").as_bytes());
    Ok(match header.code.unwrap_or_default() {
        200 | 203 if content_type.format(url, b"").is_none() && !content_type.media_type.ends_with("xml") => {
            Err(Reason::UnsupportedFormat.because(content_type.media_type))
        }
        200 | 203 => payload(block)?.map(|body| {
            let (is_chunked, coding) = (field("Transfer-Encoding").contains("chunked"), field("Content-Encoding"));
            Content::Response(Response { url: url.to_owned(), content_type, is_chunked, coding, body })
        }),
        304 => Err(Reason::Repeated.because("not modified")),
        300..400 => Err(Reason::Redirect.because(format_args!("to {}", value(header.headers, "Location")))),
        status => Err(Reason::HttpError.because(status)),
    })
}

/// A crawler may have cut the body short, so what comes before a fault is kept.
fn undo(coded: impl Read) -> Result<Option<Vec<u8>>, Skip> {
    let mut plain = Vec::new();
    let read = coded.take(MAX_PAGE_BYTES as u64 + 1).read_to_end(&mut plain);
    if plain.len() > MAX_PAGE_BYTES {
        Err(too_large(MAX_PAGE_BYTES))
    } else {
        Ok((read.is_ok() || !plain.is_empty()).then_some(plain))
    }
}

impl Response {
    /// Some crawlers store the body decoded, and leave the headers as they were.
    pub fn decoded(self) -> Result<Body, Skip> {
        let Self { url, content_type, is_chunked, coding, mut body } = self;
        if is_chunked
            && matches!(httparse::parse_chunk_size(&body), Ok(Status::Complete(_)))
            && body[0].is_ascii_hexdigit()
        {
            body = undo(chunked_transfer::Decoder::new(&body[..]))?.unwrap_or(body);
        }
        for coding in coding.rsplit(',').map(str::trim).take(4) {
            let plain = match (coding, &body[..]) {
                (_, [b'<', ..]) => None,
                ("gzip" | "x-gzip", coded) => undo(decoder(Codec::Gzip, coded)?)?,
                ("zstd", coded) => undo(zstd::Decoder::new(coded)?)?,
                ("br", coded) => undo(brotli_decompressor::Decompressor::new(coded, 1 << 15))?,
                ("deflate", coded @ [first, ..]) if first & 0x0f == 8 => undo(flate2::read::ZlibDecoder::new(coded))?,
                ("deflate", coded) => undo(flate2::read::DeflateDecoder::new(coded))?,
                _ => None,
            };
            body = plain.unwrap_or(body);
        }
        content_type.body(&url, body)
    }
}

//! What a view gives: a reply, or a problem.

use axum::body::Bytes;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use maud::Markup;

use crate::error::{Error, ErrorKind, Failure, Message};

pub type Outcome = Result<Reply, Problem>;

#[derive(Clone)]
pub struct Reply {
    pub status: StatusCode,
    headers: Vec<(HeaderName, String)>,
    pub body: Bytes,
}

impl Reply {
    pub fn new(media_type: &str, body: impl Into<Bytes>) -> Self {
        Self { status: StatusCode::OK, headers: vec![(header::CONTENT_TYPE, media_type.to_owned())], body: body.into() }
    }

    pub fn html(markup: Markup) -> Self {
        Self::new("text/html; charset=utf-8", markup.0)
    }

    pub fn json(value: &serde_json::Value) -> Self {
        Self::new("application/json", value.to_string() + "\n")
    }

    pub fn see(address: &str) -> Self {
        Self {
            status: StatusCode::SEE_OTHER,
            headers: vec![(header::LOCATION, address.to_owned())],
            body: Bytes::new(),
        }
    }

    pub fn with(mut self, name: HeaderName, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        (self.status, AppendHeaders(self.headers), axum::body::Body::from(self.body)).into_response()
    }
}

#[derive(Debug)]
pub struct Problem {
    pub status: StatusCode,
    pub message: Message,
}

impl Problem {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string().into() }
    }

    pub fn bad(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn not_found(message: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Usage | ErrorKind::BadList => StatusCode::BAD_REQUEST,
            ErrorKind::NoCorpus | ErrorKind::NoWords => StatusCode::NOT_FOUND,
            ErrorKind::Busy => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self { status, message: error.message() }
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        failure.public().into()
    }
}

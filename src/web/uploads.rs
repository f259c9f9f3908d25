//! The lists that were uploaded for comparing. The last few are kept while the server runs, so that their reports have addresses.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::extract::Multipart;
use axum::extract::multipart::MultipartError;
use axum::http::StatusCode;
use tempfile::TempDir;

use super::lock;
use super::params::RequestParams;
use super::reply::Problem;
use crate::error::{At, Result};

pub const MAX_BYTES: usize = 100 << 20;
const KEPT: usize = 8;
const MAX_NAME: usize = 50;

pub struct Received {
    name: String,
    bytes: Bytes,
}

pub struct Upload {
    pub id: String,
    pub name: String,
    pub folder: TempDir,
}

impl Upload {
    pub fn path(&self) -> PathBuf {
        self.folder.path().join(&self.name)
    }
}

#[derive(Default)]
pub struct Uploads(Mutex<VecDeque<Arc<Upload>>>);

/// Returns the form's file, and adds its other fields to `ask`.
pub async fn receive(mut form: Multipart, params: &mut RequestParams) -> Result<Received, Problem> {
    let refused = |error: MultipartError| match error.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => {
            Problem::new(status, format!("the list is over the limit of {} MB", MAX_BYTES >> 20))
        }
        status => Problem::new(status, error.body_text()),
    };
    let mut file = None;
    while let Some(field) = form.next_field().await.map_err(refused)? {
        match (field.file_name().map(plain_name), field.name().unwrap_or_default().to_owned()) {
            (Some(name), _) => file = Some(Received { name, bytes: field.bytes().await.map_err(refused)? }),
            (None, name) => params.add(&name, field.text().await.map_err(refused)?),
        }
    }
    file.filter(|file| !file.bytes.is_empty()).ok_or_else(|| Problem::bad("no file was chosen, or it is empty"))
}

/// A name that stays inside its folder.
fn plain_name(given: &str) -> String {
    let last = given.rsplit(['/', '\\']).next().unwrap_or_default().trim_start_matches('.');
    let letters = last.chars().skip(last.chars().count().saturating_sub(MAX_NAME));
    let name: String = letters.map(|c| if c.is_alphanumeric() || ".-".contains(c) { c } else { '_' }).collect();
    if name.contains(char::is_alphanumeric) { name } else { "list".into() }
}

impl Uploads {
    /// Returns its id.
    pub fn keep(&self, file: &Received) -> Result<String> {
        let (id, folder) = (uuid::Uuid::new_v4().simple().to_string(), tempfile::tempdir().at(&std::env::temp_dir())?);
        let upload = Upload { id: id.clone(), name: file.name.clone(), folder };
        std::fs::write(upload.path(), &file.bytes).at(&upload.path())?;
        let mut kept = lock(&self.0);
        kept.push_front(Arc::new(upload));
        kept.truncate(KEPT);
        Ok(id)
    }

    /// The latest first.
    pub fn all(&self) -> Vec<Arc<Upload>> {
        lock(&self.0).iter().cloned().collect()
    }
}

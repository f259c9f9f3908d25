//! What is known of each document apart from its text.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashMap;
use itertools::Itertools;

use super::{DocumentId, Heading, Store};
use crate::error::{Failure, Result};

/// The fields that freqdict itself gives a document.
pub const BUILT_IN_FIELDS: [&str; 8] = ["source", "url", "title", "lang", "date", "year", "month", "folder"];

pub struct DocumentFields {
    pub heading: Heading,
}

impl DocumentFields {
    pub fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        let Heading { url, source, title, date, lang, .. } = &self.heading;
        let value = match name {
            "source" => source,
            "url" => url,
            "title" => title.as_deref()?,
            "lang" => lang.as_deref()?,
            "date" => date.as_deref()?,
            "year" => date.as_deref()?.get(..4)?,
            "month" => date.as_deref()?.get(..7)?,
            "folder" => return folder(url),
            _ => return None,
        };
        Some(value.into())
    }
}

/// The name of the folder, or of the archive, that a file lies in.
fn folder(url: &str) -> Option<Cow<'_, str>> {
    let path = url.strip_prefix("file://")?.split('#').next()?;
    let name = path.rsplit('/').nth(1).filter(|name| !name.is_empty())?;
    Some(percent_encoding::percent_decode_str(name).decode_utf8_lossy())
}

/// One field of all documents.
#[derive(Default)]
pub struct FieldValues {
    distinct: Vec<String>,
    by_document: HashMap<DocumentId, usize>,
}

impl FieldValues {
    pub fn get(&self, document: DocumentId) -> Option<&str> {
        self.by_document.get(&document).map(|&index| self.distinct[index].as_str())
    }
}

impl Store {
    pub fn fields_of(&self, document: DocumentId) -> Result<DocumentFields> {
        Ok(DocumentFields { heading: self.heading(document)? })
    }

    /// Visits every stored version that a reader may still see.
    pub fn each_document_fields(&self, mut visit: impl FnMut(DocumentId, DocumentFields) -> Result<()>) -> Result<()> {
        self.each("SELECT url, source, given_id, title, date, lang, id FROM documents WHERE life != 2", [], |row| {
            let (url, source, given_id, title, date, lang, id) = row.try_into()?;
            visit(id, DocumentFields { heading: Heading { url, source, given_id, title, date, lang } })
        })
    }

    pub fn field_names(&self) -> Result<BTreeSet<String>> {
        Ok(BUILT_IN_FIELDS.into_iter().map(str::to_owned).collect())
    }

    pub fn check_field(&self, name: &str) -> Result<()> {
        match self.field_names()? {
            names if names.contains(name) => Ok(()),
            names => Err(Failure::Usage(
                format!("the documents have no field {name:?}, only {}", names.iter().join(", ")).into(),
            )),
        }
    }

    pub fn field_values(&self, name: &str) -> Result<FieldValues> {
        let (mut values, mut indexes) = (FieldValues::default(), HashMap::<String, usize>::default());
        self.each_document_fields(|id, fields| {
            if let Some(value) = fields.get(name) {
                let index = *indexes.entry(value.into_owned()).or_insert_with_key(|value| {
                    values.distinct.push(value.clone());
                    values.distinct.len() - 1
                });
                values.by_document.insert(id, index);
            }
            Ok(())
        })?;
        if values.distinct.is_empty() {
            self.check_field(name)?;
        }
        Ok(values)
    }
}

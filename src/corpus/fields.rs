//! What is known of each document apart from its text.
//!
//! A user's table overrules what the document declares, and that overrules the date in a feed or a sitemap.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashMap;
use rusqlite::Row;

use super::conditions::nearest;
use super::{DocumentId, Heading, Store, Writer};
use crate::document::Fields;
use crate::error::{Failure, Result};
use crate::phrase::phrase;

/// The fields that freqdict itself gives a document.
const BUILT_IN: [&str; 8] = ["source", "url", "title", "lang", "date", "year", "month", "folder"];

/// The date that a feed or a sitemap gives a page.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedDate {
    pub date: String,
    /// Else it is the date of a change.
    pub is_publication: bool,
}

pub struct DocumentFields {
    pub heading: Heading,
    /// All that are not in the heading, and do not follow from it.
    pub own: Fields,
}

impl DocumentFields {
    pub fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        let Heading { url, source, title, date, lang, .. } = &self.heading;
        let value = match (self.own.get(name), name) {
            (Some(own), _) => own,
            (_, "source") => source,
            (_, "url") => url,
            (_, "title") => title.as_deref()?,
            (_, "lang") => lang.as_deref()?,
            (_, "date") => date.as_deref()?,
            (_, "year") => date.as_deref()?.get(..4)?,
            (_, "month") => date.as_deref()?.get(..7)?,
            (_, "folder") => return folder(url),
            _ => return None,
        };
        Some(value.into())
    }

    /// The names and values of all its fields, the built-in ones first.
    pub fn all(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        let names =
            BUILT_IN.into_iter().chain(self.own.0.keys().map(String::as_str).filter(|name| !BUILT_IN.contains(name)));
        names.filter_map(|name| Some((name, self.get(name)?)))
    }

    fn read(row: &Row<'_>) -> Result<(DocumentId, Self)> {
        let (id, url, source, given_id, title, date, lang, listed_date, declared, given) = row.try_into()?;
        let (mut own, Fields(mut given)) = (parsed(declared)?, parsed(given)?);
        let (title, date): (Option<String>, Option<String>) = (title, date);
        if given.contains_key("date") {
            own.0.remove("year");
        }
        let (title, date) = (given.remove("title").or(title), given.remove("date").or(date).or(listed_date));
        own.0.extend(given);
        // A year alone is a date too, if there is no better one.
        let date = date.or_else(|| {
            own.get("year").filter(|year| year.len() == 4 && year.parse::<u16>().is_ok()).map(str::to_owned)
        });
        Ok((id, Self { heading: Heading { url, source, given_id, title, date, lang }, own }))
    }
}

fn parsed(json: Option<String>) -> Result<Fields> {
    let fields = json.map(|json| serde_json::from_str(&json)).transpose();
    Ok(fields.map_err(|_| Failure::Damaged("the fields of a document cannot be read".into()))?.unwrap_or_default())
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
    pub distinct: Vec<String>,
    by_document: HashMap<DocumentId, usize>,
}

impl FieldValues {
    /// The index of a document's value among the distinct ones.
    pub fn index(&self, document: DocumentId) -> Option<usize> {
        self.by_document.get(&document).copied()
    }

    pub fn get(&self, document: DocumentId) -> Option<&str> {
        self.by_document.get(&document).map(|&index| self.distinct[index].as_str())
    }
}

impl Store {
    pub(super) fn has_fields(&self) -> bool {
        self.format >= 3
    }

    fn select_fields(&self, condition: &str) -> String {
        let more = match self.has_fields() {
            true => {
                "listed.date, declared.fields, given.fields FROM documents d LEFT JOIN listed_dates listed USING (url)
                 LEFT JOIN declared_fields declared ON document = id LEFT JOIN given_fields given USING (url)"
            }
            false => "NULL, NULL, NULL FROM documents d",
        };
        format!("SELECT id, d.url, source, given_id, title, d.date, lang, {more} WHERE {condition}")
    }

    pub fn fields_of(&self, document: DocumentId) -> Result<DocumentFields> {
        Ok(self.row(&self.select_fields("id = ?"), [document], |row| Ok(DocumentFields::read(row)))??.1)
    }

    /// Visits every stored version that a reader may still see.
    pub fn each_document_fields(&self, mut visit: impl FnMut(DocumentId, DocumentFields) -> Result<()>) -> Result<()> {
        self.each(&self.select_fields("life != 2"), [], |row| {
            DocumentFields::read(row).and_then(|(id, fields)| visit(id, fields))
        })
    }

    /// The dates that come from a table, a feed or a sitemap. The index has only those that documents declare.
    pub fn outside_dates(&self) -> Result<HashMap<DocumentId, String>> {
        let mut dates = HashMap::default();
        let sql = "SELECT EXISTS (SELECT 1 FROM given_fields) OR EXISTS (SELECT 1 FROM listed_dates)";
        if self.has_fields() && self.row(sql, [], |row| row.get(0))? {
            self.each(&self.select_fields("coalesce(given.fields, listed.date) IS NOT NULL"), [], |row| {
                DocumentFields::read(row).map(|(id, fields)| dates.extend(fields.heading.date.map(|date| (id, date))))
            })?;
        }
        Ok(dates)
    }

    pub(super) fn declared_fields(&self, document: DocumentId) -> Result<Fields> {
        let sql = "SELECT fields FROM declared_fields WHERE document = ?";
        parsed(if self.has_fields() { self.one(sql, [document], |row| row.get(0))? } else { None })
    }

    pub fn given_fields(&self, url: &str) -> Result<Fields> {
        let sql = "SELECT fields FROM given_fields WHERE url = ?";
        parsed(if self.has_fields() { self.one(sql, [url], |row| row.get(0))? } else { None })
    }

    pub fn listed_date(&self, url: &str) -> Result<Option<ListedDate>> {
        let read = |row: &Row<'_>| Ok(ListedDate { date: row.get(0)?, is_publication: row.get(1)? });
        if self.has_fields() {
            self.one("SELECT date, is_publication FROM listed_dates WHERE url = ?", [url], read)
        } else {
            Ok(None)
        }
    }

    /// The names of the fields that are not built in.
    pub fn own_field_names(&self) -> Result<BTreeSet<String>> {
        let mut names = BTreeSet::new();
        self.each_document_fields(|_, fields| {
            names.extend(fields.own.0.into_keys().filter(|name| !BUILT_IN.contains(&name.as_str())));
            Ok(())
        })?;
        Ok(names)
    }

    pub fn field_names(&self) -> Result<BTreeSet<String>> {
        Ok(self.own_field_names()?.into_iter().chain(BUILT_IN.map(str::to_owned)).collect())
    }

    pub fn check_field(&self, name: &str) -> Result<()> {
        match self.field_names()? {
            names if names.contains(name) => Ok(()),
            names => Err(Failure::Usage(
                phrase!(
                    "the documents have no field {name:?}; they have {nearest}",
                    name,
                    nearest = nearest(name, &Vec::from_iter(names), 30)
                )
                .into(),
            )),
        }
    }

    pub fn field_values(&self, name: &str) -> Result<FieldValues> {
        let name = &Fields::name_of(name).unwrap_or_default();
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

impl Writer {
    pub fn set_given_fields(&self, url: &str, fields: &Fields) -> Result<()> {
        match fields.is_empty() {
            true => self.run("DELETE FROM given_fields WHERE url = ?", [url]),
            false => self.run("INSERT OR REPLACE INTO given_fields VALUES (?, ?)", (url, fields.to_json())),
        }
        .map(drop)
    }

    pub fn move_given_fields(&self, old_url: &str, new_url: &str) -> Result<()> {
        self.run("UPDATE OR REPLACE given_fields SET url = ? WHERE url = ?", (new_url, old_url)).map(drop)
    }

    /// A date of publication is kept before one of a change, and of two alike, the earlier.
    pub fn add_listed_date(&self, url: &str, ListedDate { date, is_publication }: &ListedDate) -> Result<()> {
        let sql =
            "INSERT INTO listed_dates VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET date = ?2, is_publication = ?3
                   WHERE ?3 > is_publication OR (?3 = is_publication AND ?2 < date)";
        self.run(sql, (url, date, is_publication)).map(drop)
    }

    /// Adds what another corpus was told of an address. Where both have a field, this corpus keeps its own value.
    pub(super) fn take_fields(&self, other: &Store, url: &str) -> Result<()> {
        let mut fields = other.given_fields(url)?;
        if !fields.is_empty() {
            fields.0.extend(self.given_fields(url)?.0);
            self.set_given_fields(url, &fields)?;
        }
        other.listed_date(url)?.iter().try_for_each(|date| self.add_listed_date(url, date))
    }
}

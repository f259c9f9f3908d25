//! What the files of many documents share: a row's fields, its address and its source.

use url::Url;

use super::item::{Content, url_hash};
use super::walk::{Place, Step, Walk};
use crate::document::{Body, Origin, Reason, Skip, site_of};
use crate::text::clean;

/// The fields that a row may have beside its text.
pub const FIELDS: [&str; 5] = ["id", "url", "source", "title", "date"];

/// What a row says of itself.
#[derive(Default)]
pub struct Names {
    pub id: Option<String>,
    pub url: Option<String>,
    pub source: Option<String>,
}

impl<'a> Walk<'a> {
    pub fn text_field(&self) -> &'a str {
        self.reading.text_field.as_deref().unwrap_or("text")
    }

    pub fn lacks_text<'b>(&self, names: impl Iterator<Item = &'b str>) -> Skip {
        let names = Vec::from_iter(names.take(8).map(|name| format!("{name:.30}"))).join(", ");
        Reason::BadRow.because(format_args!("it has no {:?}, only {names}; see --text-field", self.text_field()))
    }

    /// `fields` are the [`FIELDS`].
    pub fn record(
        &mut self,
        place: &Place,
        number: u64,
        text: Result<String, Skip>,
        fields: [Option<String>; 5],
    ) -> Step {
        let [id, url, source, title, date] = fields.map(|field| field.filter(|value| !value.trim().is_empty()));
        self.row(
            place,
            number,
            Names { id, url, source },
            text.map(|text| Content::Read(Body::Row { text, title, date })),
        )
    }

    pub fn row(&mut self, place: &Place, number: u64, names: Names, content: Result<Content, Skip>) -> Step {
        let (by_place, url) = (format!("{}#{number}", place.origin.url), names.url.map(|url| url.trim().to_owned()));
        let site = url.as_deref().and_then(|url| site_of(&Url::parse(url).ok()?).map(str::to_owned));
        let source = names.source.map(|source| clean(&source)).or(site).filter(|_| self.reading.source.is_none());
        let origin =
            |url| Origin { url, source: source.unwrap_or_else(|| place.origin.source.clone()), given_id: names.id };
        match url {
            // Several rows may name one page, and none of them may be lost.
            Some(url) if self.seen.insert(url_hash(&url)) => self.give(origin(url), Some(by_place), content),
            url => self.give(origin(by_place), url, content),
        }
    }
}

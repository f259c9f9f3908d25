//! A segment in the making: documents go in, in corpus order, and their tokens come out as provisional type numbers.
//!
//! It takes four bytes for each token, and about forty for each type. `write` sorts the types and packs it all.

use foldhash::HashMap;
use url::Url;

use super::Segment;
use super::documents::{address_words, day_number, file_type};
use super::layout::{BOUNDARY, DocumentRecord, ParagraphRecord, Zone};
use super::types::{Kind, Term};
use crate::corpus::Indexable;
use crate::document::Lang;
use crate::error::Result;
use crate::text::setting::Shape;
use crate::text::{Analyser, Strings, prefetch};

/// The types by their provisional numbers. One type may have several numbers.
pub struct DraftTypes {
    pub terms: Strings,
    pub kinds: Vec<Kind>,
}

impl DraftTypes {
    fn add(&mut self, term: Term<'_>, kind: Kind) -> u32 {
        self.kinds.push(kind);
        self.terms.push_with(|text| term.write(text))
    }
}

pub struct Draft {
    pub types: DraftTypes,
    /// The type at each position.
    pub tokens: Vec<u32>,
    pub paragraphs: Vec<ParagraphRecord>,
    pub documents: Vec<DocumentRecord>,
    pub addresses: String,
    pub names: Strings,
    pub languages: Vec<Option<Lang>>,
    name_indexes: HashMap<String, u32>,
    known: KnownTypes,
}

/// The types that have been met, kept so that a token costs no string. [`BOUNDARY`] stands for one that has not.
#[derive(Default)]
struct KnownTypes {
    /// By the analyser's number, and then by the two flags for capitals.
    plain: Vec<[u32; 4]>,
    /// Those with a spelling of their own: by the analyser's number, the flags and that spelling.
    spelled: HashMap<(usize, u16, String), u32>,
    /// The analyser's numbers hold within one of its rounds.
    round: u32,
    punctuation: HashMap<char, u32>,
}

impl Draft {
    /// Makes an empty draft with room for `capacity` tokens.
    pub fn new(capacity: usize) -> Self {
        let mut tokens = Vec::with_capacity(capacity);
        tokens.push(BOUNDARY);
        Self {
            types: DraftTypes { terms: [""].into_iter().collect(), kinds: vec![Kind::default()] },
            tokens,
            paragraphs: Vec::new(),
            documents: Vec::new(),
            addresses: String::new(),
            names: Strings::default(),
            languages: vec![None],
            name_indexes: HashMap::default(),
            known: KnownTypes::default(),
        }
    }

    fn name(&mut self, name: &str) -> u32 {
        match self.name_indexes.get(name) {
            Some(&index) => index,
            None => *self.name_indexes.entry(name.to_owned()).or_insert(self.names.push(name)),
        }
    }

    fn language(&mut self, lang: Option<Lang>) -> u16 {
        self.languages.iter().position(|&known| known == lang).unwrap_or_else(|| {
            self.languages.push(lang);
            self.languages.len() - 1
        }) as u16
    }

    /// Analyses a stored document's text.
    pub fn add(&mut self, document: &Indexable, analyser: &mut Analyser) {
        let url = Url::parse(&document.url).ok();
        let mut record = DocumentRecord {
            id: document.id,
            first_position: self.tokens.len() as u32,
            first_paragraph: self.paragraphs.len() as u32,
            address_start: self.addresses.len() as u32,
            source: self.name(&document.source),
            host: self.name(url.as_ref().and_then(Url::host_str).unwrap_or_default()),
            lang: self.name(document.lang.as_ref().map_or("", Lang::as_str)),
            file_type: self.name(&url.as_ref().map(file_type).unwrap_or_default()),
            date: document.date.as_deref().and_then(day_number).unwrap_or(0),
            is_alias: document.is_alias.into(),
            lengths: [0; 4],
        };
        for (paragraph, &counts) in document.paragraphs.iter().zip(&document.counts) {
            let zone = if paragraph.is_heading { Zone::Headings } else { Zone::Text };
            let length = self.add_paragraph(&paragraph.text, paragraph.lang, zone, counts, analyser);
            record.lengths[Zone::Text as usize] += length;
            record.lengths[Zone::Headings as usize] += if paragraph.is_heading { length } else { 0 };
        }
        let address = url.as_ref().map(address_words).unwrap_or_default();
        for (zone, text) in [(Zone::Title, document.title.as_deref().unwrap_or_default()), (Zone::Address, &address)] {
            if !text.is_empty() {
                record.lengths[zone as usize] = self.add_paragraph(text, document.lang, zone, false, analyser);
            }
        }
        self.addresses.push_str(&document.url);
        self.documents.push(record);
    }

    /// Returns the number of its tokens, without punctuation.
    fn add_paragraph(
        &mut self,
        text: &str,
        lang: Option<Lang>,
        zone: Zone,
        counts: bool,
        analyser: &mut Analyser,
    ) -> u32 {
        analyser.analyse(text, lang);
        if std::mem::replace(&mut self.known.round, analyser.round()) != analyser.round() {
            self.known.plain.clear();
            self.known.spelled.clear();
        }
        let (start, lang) = (self.tokens.len() as u32, self.language(lang));
        let (tokens, mut words, mut end) = (analyser.words.tokens(), 0, 0);
        (0..tokens.len()).filter_map(|index| self.known.plain.get(analyser.number(index))).for_each(prefetch);
        for (index, token) in tokens.iter().enumerate() {
            if &text.as_bytes()[end..token.span().start] != b" " {
                self.add_punctuation(&text[end..token.span().start]);
            }
            let type_number = self.type_of(analyser, text, index, lang);
            self.tokens.push(type_number);
            words += u32::from(token.is_word);
            end = token.span().end;
        }
        self.add_punctuation(&text[end..]);
        self.tokens.push(BOUNDARY);
        let document = self.documents.len() as u32;
        self.paragraphs.push(ParagraphRecord {
            start,
            document,
            words,
            lang,
            zone: zone as u8,
            counted: counts.into(),
        });
        tokens.len() as u32
    }

    /// Each character between two words is a token, unless it is a space.
    fn add_punctuation(&mut self, gap: &str) {
        for mark in gap.chars().filter(|&mark| mark != ' ') {
            let add = || {
                let text = &*mark.encode_utf8(&mut [0; 4]).to_owned();
                self.types
                    .add(Term { head: text, form: text, spelling: "" }, Kind { lang: 0, flags: Kind::PUNCTUATION })
            };
            self.tokens.push(*self.known.punctuation.entry(mark).or_insert_with(add));
        }
    }

    /// The type of the analysed token with this index.
    #[inline]
    fn type_of(&mut self, analyser: &Analyser, text: &str, index: usize, lang: u16) -> u32 {
        let (token, setting, number) =
            (&analyser.words.tokens()[index], analyser.settings[index], analyser.number(index));
        let capitals = (Kind::HAS_CAPITAL * u16::from(setting.shape != Shape::Lower))
            | (Kind::TELLS_CASE * u16::from(setting.tells_case & token.is_word));
        let mut add = |spelling| {
            let kind = if token.is_word {
                Kind { lang, flags: capitals | Kind::WORD }
            } else {
                Kind { lang: 0, flags: capitals }
            };
            self.types.add(Term { head: analyser.head(index), form: analyser.words.form(token), spelling }, kind)
        };
        if matches!(setting.shape, Shape::Upper | Shape::Mixed) {
            let spelling = &text[token.span()];
            return *self.known.spelled.entry((number, capitals, spelling.to_owned())).or_insert_with(|| add(spelling));
        }
        if number >= self.known.plain.len() {
            self.known.plain.resize(number + 1024, [BOUNDARY; 4]);
        }
        let known = &mut self.known.plain[number][usize::from(capitals)];
        if *known == BOUNDARY {
            *known = add("");
        }
        *known
    }

    /// Copies a document from a segment, with no analysis. `numbers` has what each of that segment's types has become in
    /// this draft so far, and starts as all [`BOUNDARY`].
    pub fn copy(&mut self, segment: &Segment, document: u32, numbers: &mut [u32]) -> Result<()> {
        let old = segment.document_record(document)?;
        let record = DocumentRecord {
            first_position: self.tokens.len() as u32,
            first_paragraph: self.paragraphs.len() as u32,
            address_start: self.addresses.len() as u32,
            source: self.name(segment.name(old.source)?),
            host: self.name(segment.name(old.host)?),
            lang: self.name(segment.name(old.lang)?),
            file_type: self.name(segment.name(old.file_type)?),
            ..old
        };
        let mut tokens = segment.tokens();
        for number in segment.document_paragraphs(document)? {
            let old = segment.paragraphs().get(number as usize)?;
            let (start, document) = (self.tokens.len() as u32, self.documents.len() as u32);
            let (lang, counted) =
                (self.language(segment.languages[usize::from(old.lang)]), segment.counts(number, &old).into());
            self.paragraphs.push(ParagraphRecord { start, document, lang, counted, ..old });
            tokens.each(segment.paragraph_positions(number)?, |types| {
                for &old in types {
                    if numbers[old as usize] == BOUNDARY && old != BOUNDARY {
                        let (term, kind) = segment.stored_type(old)?;
                        let lang = self.language(segment.languages[usize::from(kind.lang)]);
                        numbers[old as usize] = self.types.add(Term::parse(term), Kind { lang, ..kind });
                    }
                    self.tokens.push(numbers[old as usize]);
                }
                Ok(())
            })?;
        }
        self.addresses.push_str(segment.document(0, document)?.url);
        self.documents.push(record);
        Ok(())
    }

    /// Empties it of all but its types, names and languages.
    pub fn forget_documents(&mut self) {
        self.tokens.truncate(1);
        self.paragraphs.clear();
        self.documents.clear();
        self.addresses.clear();
    }

    /// Frees what only adding needs.
    pub fn close(&mut self) {
        self.known = KnownTypes::default();
    }
}

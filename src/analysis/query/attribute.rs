//! What a query may ask of a token.

use std::borrow::Cow;

use crate::base::error::Result;
use crate::language::Label;
use crate::language::tags::{Attribute, class, universal_tag};
use crate::store::index::{Segment, TokenType};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TokenAttribute {
    /// The token as it is written.
    Word,
    LowerCase,
    Lemma,
    Tag,
    PartOfSpeech,
    Class,
    /// The UPOS and the FEATS of Universal Dependencies.
    UniversalTag,
    Features,
    Grammatical(Attribute),
}

impl TokenAttribute {
    pub const NAMES: &str =
        "word, lc, lemma, tag, pos, class, upos, feats, number, case, gender, person, aspect and degree";

    /// Finds an attribute by its name, or by the name that Poliqarp or Sketch Engine has for it.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "word" | "orth" => Self::Word,
            "lc" | "word_lc" | "form" => Self::LowerCase,
            "lemma" | "base" | "lemma_lc" => Self::Lemma,
            "tag" | "xpos" => Self::Tag,
            "pos" => Self::PartOfSpeech,
            "class" => Self::Class,
            "upos" => Self::UniversalTag,
            "feats" => Self::Features,
            "number" | "nmb" => Self::Grammatical(Attribute::Number),
            "case" | "cas" => Self::Grammatical(Attribute::Case),
            "gender" | "gnd" => Self::Grammatical(Attribute::Gender),
            "person" | "per" => Self::Grammatical(Attribute::Person),
            "aspect" | "asp" => Self::Grammatical(Attribute::Aspect),
            "degree" | "deg" => Self::Grammatical(Attribute::Degree),
            _ => return None,
        })
    }

    pub(super) fn name(self) -> &'static str {
        Self::NAMES.split([' ', ',']).find(|name| Self::named(name) == Some(self)).unwrap_or_default()
    }

    /// Whether a token's label alone gives this attribute. That is cheaper, since a segment has some hundreds of labels
    /// and up to a million types.
    pub fn is_of_label(self) -> bool {
        !matches!(self, Self::Word | Self::LowerCase | Self::Lemma)
    }

    /// The attributes that a test of this one reads. In Poliqarp and in the Corpus Workbench, `pos` is the tag's class,
    /// and in corpora of Universal Dependencies it is UPOS.
    pub(super) fn tested(&self) -> &[Self] {
        match self {
            Self::PartOfSpeech => &[Self::PartOfSpeech, Self::Class, Self::UniversalTag],
            _ => std::slice::from_ref(self),
        }
    }

    /// This attribute's value in a label, which is empty if the label has none.
    pub fn of_label(self, label: Label<'_>) -> &str {
        match self {
            Self::Word | Self::LowerCase | Self::Lemma => "",
            Self::Tag => label.tag,
            Self::PartOfSpeech => label.part_of_speech,
            Self::Class => class(label.tag),
            Self::UniversalTag => universal_tag(label),
            Self::Features => label.features(),
            Self::Grammatical(attribute) => attribute.value_in(label.inflection()).unwrap_or_default(),
        }
    }

    pub fn of_type(self, segment: &Segment, number: u32) -> Result<Cow<'_, str>> {
        self.of_token(segment, segment.token_type(number)?)
    }

    #[inline]
    pub fn of_token<'a>(self, segment: &'a Segment, token: TokenType<'a>) -> Result<Cow<'a, str>> {
        Ok(match self {
            Self::Word => token.written(),
            Self::LowerCase => token.term.form.into(),
            Self::Lemma => token.term.head.into(),
            _ => self.of_label(segment.label(token.label)?).into(),
        })
    }
}

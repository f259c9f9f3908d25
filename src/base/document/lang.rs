//! Language codes.

use std::fmt;

/// A language, by its ISO 639-1 code, or its 639-3 code where it has no shorter one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lang([u8; 3]);

impl Lang {
    /// A language by its ISO 639-1 code, which is not checked.
    pub const fn of_short_code([a, b]: [u8; 2]) -> Self {
        Self([a, b, 0])
    }

    /// Accepts ISO 639-1 and 639-3, in either case.
    pub fn parse(code: &str) -> Option<Self> {
        let code = code.trim().to_ascii_lowercase();
        // whatlang names three individual languages that users know by the macrolanguage's code.
        let known = match code.as_str() {
            "cmn" => isolang::Language::Zho,
            "pes" => isolang::Language::Fas,
            "no" | "nor" => isolang::Language::Nob,
            short if short.len() == 2 => isolang::Language::from_639_1(short)?,
            long => isolang::Language::from_639_3(long)?,
        };
        Self::from_stored(known.to_639_1().unwrap_or(known.to_639_3()))
    }

    /// Reads back what [`Lang::as_str`] gave.
    pub fn from_stored(code: &str) -> Option<Self> {
        match *code.as_bytes() {
            [a, b] => Some(Self([a, b, 0])),
            [a, b, c] => Some(Self([a, b, c])),
            _ => None,
        }
    }

    /// Its name in English.
    pub fn name(self) -> &'static str {
        let known =
            isolang::Language::from_639_1(self.as_str()).or_else(|| isolang::Language::from_639_3(self.as_str()));
        known.map_or("", |known| known.to_name())
    }

    /// The languages that have a code of two letters, in the order of their codes.
    pub fn with_short_codes() -> impl Iterator<Item = Self> {
        let codes = itertools::iproduct!(b'a'..=b'z', b'a'..=b'z').map(|(a, b)| Self::of_short_code([a, b]));
        codes.filter(|&lang| Self::parse(lang.as_str()) == Some(lang))
    }

    pub fn as_str(&self) -> &str {
        let len = if self.0[2] == 0 { 2 } else { 3 };
        std::str::from_utf8(&self.0[..len]).unwrap_or_default()
    }
}

impl fmt::Display for Lang {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Lang {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::Lang;

    #[test]
    fn long_and_short_codes_name_one_language() {
        assert_eq!(Lang::parse("POL"), Lang::from_stored("pl"));
        assert_eq!(Lang::parse("csb").unwrap().as_str(), "csb");
        assert_eq!(Lang::parse("polish"), None);
    }

    #[test]
    fn every_language_of_whatlang_has_a_two_letter_code() {
        for lang in whatlang::Lang::all() {
            assert_eq!(Lang::parse(lang.code()).unwrap().as_str().len(), 2, "{lang:?}");
        }
    }
}

//! How a token is written in the index: its term, and its marks.

use crate::document::Lang;

/// `pl:pies psami` is a word that counts in Polish, and `:pies psami` the same where it does not.
/// The head, a lemma or stem, comes first, so that all its forms are one range of terms. The form
/// is left out if it equals the head. An unusual spelling follows: `pl:pis  PiS`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Term<'a> {
    /// The code of the language in which it counts, or nothing.
    pub counted_as: &'a str,
    pub head: &'a str,
    pub form: &'a str,
    /// Empty for a word in lower case, or with a first capital only.
    pub spelling: &'a str,
}

impl<'a> Term<'a> {
    pub fn parse(term: &'a str) -> Self {
        // Terms are too short for `split_once`, which is quick only on long text.
        let split =
            |text: &'a str, sign| text.bytes().position(|byte| byte == sign).map(|at| (&text[..at], &text[at + 1..]));
        let (counted_as, rest) = split(term, b':').unwrap_or_default();
        let (head, rest) = split(rest, b' ').unwrap_or_default();
        let (form, spelling) = split(rest, b' ').unwrap_or((rest, ""));
        Self { counted_as, head, form: if form.is_empty() { head } else { form }, spelling }
    }

    pub fn write(&self, into: &mut String) {
        into.extend([self.counted_as, ":", self.head, " "]);
        if self.form != self.head {
            into.push_str(self.form);
        }
        if !self.spelling.is_empty() {
            into.extend([" ", self.spelling]);
        }
    }

    /// What begins every term that counts in `lang`, or with `None`, every one that does not count.
    pub fn label(lang: Option<Lang>) -> String {
        format!("{}:", lang.as_ref().map_or("", Lang::as_str))
    }

    /// What begins every such term with this head.
    pub fn prefix(lang: Option<Lang>, head: &str) -> String {
        format!("{}{head} ", Self::label(lang))
    }
}

/// How one occurrence of a term stands in its paragraph.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Marks(pub u32);

impl Marks {
    const BITS: u32 = 3;
    pub const KINDS: u32 = 1 << Self::BITS;
    /// Those of a word in lower case, after a space.
    pub const USUAL: Self = Self(Self::TELLS_CASE);
    /// Punctuation, or the start of the paragraph, stands before it.
    pub const FOLLOWS_BREAK: u32 = 1;
    /// Its capitals are its own, and not those of a sentence's start.
    pub const TELLS_CASE: u32 = 2;
    pub const HAS_CAPITAL: u32 = 4;

    pub fn has(self, mark: u32) -> bool {
        self.0 & mark != 0
    }

    /// The number and the marks in one value.
    pub fn with(self, number: u32) -> u32 {
        number << Self::BITS | self.0
    }

    pub fn split(value: u32) -> (u32, Self) {
        (value >> Self::BITS, Self(value & ((1 << Self::BITS) - 1)))
    }
}

#[cfg(test)]
mod tests {
    use super::Term;

    #[test]
    fn a_term_reads_back_as_it_was_written() {
        for [counted_as, head, form, spelling] in
            [["pl", "pies", "psami", ""], ["", "http://a", "http://a", ""], ["pl", "pis", "pis", "PiS"]]
        {
            let (term, mut text) = (Term { counted_as, head, form, spelling }, String::new());
            term.write(&mut text);
            assert_eq!(Term::parse(&text), term);
        }
    }
}

//! The tags and the text of a page, by the tokeniser of the HTML standard (section 13.2.5).
//!
//! It borrows from the page and allocates nothing. A test holds it to lol_html, which is several times slower.

use memchr::{memchr, memmem};

use super::tags::Name;

/// The attributes that extraction reads, with their entities still encoded.
#[derive(Default)]
pub struct Attributes<'a> {
    pub class: &'a str,
    pub id: &'a str,
    pub role: &'a str,
    pub itemprop: &'a str,
    pub style: &'a str,
    pub hidden: bool,
    /// `href` or `src`.
    pub address: Option<&'a str>,
    pub rel: &'a str,
    /// `name`, `property` or `http-equiv`.
    pub name: &'a str,
    /// `content` or `datetime`.
    pub content: &'a str,
    pub alt: &'a str,
    pub kind: &'a str,
}

pub enum Token<'a> {
    /// Its attributes are in [`Tokens::attributes`].
    Start {
        name: Name,
        has_content: bool,
        is_foreign: bool,
    },
    End(Name),
    /// With its entities still encoded.
    Text(&'a str),
    /// The content of a script, a style, a title and their like.
    Raw(&'a str),
}

pub struct Tokens<'a> {
    html: &'a str,
    at: usize,
    /// The end of the raw text that comes next, and whether it is visible.
    raw: Option<(usize, bool)>,
    /// The open `svg` and `math` elements, and those inside them that hold HTML again, which are marked.
    foreign: Vec<(Name, bool)>,
    pub attributes: Attributes<'a>,
}

fn ends_name(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'/' || byte == b'>'
}

/// Whether `markup` begins with this whole name, in any case.
fn is_named(markup: &[u8], name: &[u8]) -> bool {
    markup.get(name.len()).is_some_and(|&byte| ends_name(byte)) && markup[..name.len()].eq_ignore_ascii_case(name)
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let bytes = self.html.as_bytes();
        if let Some((end, is_visible)) = self.raw.take() {
            let text = self.take_until(end);
            return Some(if is_visible { Token::Text(text) } else { Token::Raw(text) });
        }
        loop {
            let start = self.at;
            match &bytes[start..] {
                [] => return None,
                [b'<', letter, ..] if letter.is_ascii_alphabetic() => return self.start_tag(),
                [b'<', b'/', letter, ..] if letter.is_ascii_alphabetic() => return self.end_tag(),
                [b'<', b'!', b'-', b'-', ..] => self.at = self.end_of_comment(),
                rest @ [b'<', b'!', ..] if self.is_foreign() && rest.starts_with(b"<![CDATA[") => {
                    self.at = memmem::find(rest, b"]]>").map_or(bytes.len(), |end| start + end + 3);
                }
                [b'<', b'!' | b'?', ..] | [b'<', b'/', _, ..] => {
                    self.at = (self.next_at(b'>', start) + 1).min(bytes.len())
                }
                _ => {
                    let is_text = |at: usize| {
                        at < bytes.len()
                            && !matches!(bytes[at + 1..], [b'a'..=b'z' | b'A'..=b'Z' | b'!' | b'?', ..] | [b'/', _, ..])
                    };
                    let mut end = self.next_at(b'<', start + 1);
                    while is_text(end) {
                        end = self.next_at(b'<', end + 1);
                    }
                    return Some(Token::Text(self.take_until(end)));
                }
            }
        }
    }
}

impl<'a> Tokens<'a> {
    pub fn new(html: &'a str) -> Self {
        Self { html, at: 0, raw: None, foreign: Vec::new(), attributes: Attributes::default() }
    }

    fn is_foreign(&self) -> bool {
        self.foreign.last().is_some_and(|&(_, holds_html)| !holds_html)
    }

    /// The page's end if there is none.
    #[inline]
    fn next_at(&self, byte: u8, from: usize) -> usize {
        memchr(byte, &self.html.as_bytes()[from..]).map_or(self.html.len(), |at| from + at)
    }

    #[inline]
    fn skip_until(&mut self, is_end: impl Fn(u8) -> bool) {
        let rest = &self.html.as_bytes()[self.at..];
        self.at += rest.iter().position(|&byte| is_end(byte)).unwrap_or(rest.len());
    }

    #[inline]
    fn take_until(&mut self, end: usize) -> &'a str {
        &self.html[std::mem::replace(&mut self.at, end)..end]
    }

    /// The first byte is a part of it, whatever it is.
    #[inline]
    fn name(&mut self, is_end: impl Fn(u8) -> bool) -> Name {
        let start = self.at;
        self.at += 1;
        self.skip_until(is_end);
        Name::new(&self.html.as_bytes()[start..], self.at - start)
    }

    fn start_tag(&mut self) -> Option<Token<'a>> {
        self.at += 1;
        let name = self.name(ends_name);
        let is_self_closing = self.read_attributes()?;
        if self.is_foreign() && name.ends_foreign_content() {
            self.leave_foreign_content();
        }
        let is_root = matches!(name.as_bytes(), b"svg" | b"math");
        if is_root || self.is_foreign() {
            if !is_self_closing && (is_root || name.holds_html()) {
                self.foreign.push((name, !is_root));
            }
            return Some(Token::Start { name, has_content: !is_self_closing, is_foreign: true });
        }
        self.raw = match name.as_bytes() {
            b"script" => Some((self.end_of_script(), false)),
            raw @ (b"style" | b"title" | b"textarea" | b"xmp" | b"iframe" | b"noembed" | b"noframes" | b"noscript") => {
                let ends = memmem::find_iter(&self.html.as_bytes()[self.at..], b"</").map(|at| self.at + at);
                let end = ends.into_iter().find(|at| is_named(&self.html.as_bytes()[at + 2..], raw));
                Some((end.unwrap_or(self.html.len()), false))
            }
            b"plaintext" => Some((self.html.len(), true)),
            _ => None,
        };
        Some(Token::Start { name, has_content: !name.is_void(), is_foreign: false })
    }

    fn end_tag(&mut self) -> Option<Token<'a>> {
        self.at += 2;
        let name = self.name(ends_name);
        self.read_attributes()?;
        if self.foreign.last().is_some_and(|open| open.0 == name) {
            self.foreign.pop();
        } else if self.is_foreign() && matches!(name.as_bytes(), b"p" | b"br") {
            self.leave_foreign_content();
        }
        Some(Token::End(name))
    }

    fn leave_foreign_content(&mut self) {
        while self.is_foreign() {
            self.foreign.pop();
        }
    }

    /// Reads to the tag's end. Returns whether that is `/>`, or `None` if the page ends first.
    #[inline]
    fn read_attributes(&mut self) -> Option<bool> {
        let (bytes, mut seen) = (self.html.as_bytes(), 0);
        self.attributes = Attributes::default();
        loop {
            let before = self.at;
            self.skip_until(|byte| !byte.is_ascii_whitespace() && byte != b'/');
            if *bytes.get(self.at)? == b'>' {
                self.at += 1;
                return Some(self.at - 1 > before && bytes[self.at - 2] == b'/');
            }
            let name = self.name(|byte| ends_name(byte) || byte == b'=');
            self.skip_until(|byte| !byte.is_ascii_whitespace());
            let value = if *bytes.get(self.at)? == b'=' { self.value()? } else { "" };
            self.attributes.note(name, value, &mut seen);
        }
    }

    #[inline]
    fn value(&mut self) -> Option<&'a str> {
        self.at += 1;
        self.skip_until(|byte| !byte.is_ascii_whitespace());
        let start = self.at;
        if let quote @ (b'"' | b'\'') = *self.html.as_bytes().get(start)? {
            let end = self.next_at(quote, start + 1);
            self.at = (end + 1).min(self.html.len());
            return Some(&self.html[start + 1..end]);
        }
        self.skip_until(|byte| byte.is_ascii_whitespace() || byte == b'>');
        Some(&self.html[start..self.at])
    }

    /// `<!-->` is a whole comment.
    fn end_of_comment(&self) -> usize {
        let rest = &self.html.as_bytes()[self.at..];
        let is_end = |&at: &usize| rest[2..at].ends_with(b"--") || rest[4..at].ends_with(b"--!");
        self.at + memchr::memchr_iter(b'>', rest).find(is_end).map_or(rest.len(), |at| at + 1)
    }

    /// Between `<!--` and `-->`, a script may write another, whose end tag is not its own.
    fn end_of_script(&self) -> usize {
        let rest = &self.html.as_bytes()[self.at..];
        let (mut at, mut is_escaped, mut is_inside) = (0, false, false);
        while let Some(step) =
            if is_escaped { memchr::memchr2(b'<', b'>', &rest[at..]) } else { memchr(b'<', &rest[at..]) }
        {
            at += step;
            match &rest[at..] {
                [b'>', ..] if rest[..at].ends_with(b"--") => (is_escaped, is_inside) = (false, false),
                [b'<', b'/', name @ ..] if is_named(name, b"script") && !std::mem::take(&mut is_inside) => {
                    return self.at + at;
                }
                [b'<', b'!', b'-', b'-', ..] => is_escaped = true,
                [b'<', name @ ..] if is_escaped && is_named(name, b"script") => is_inside = true,
                _ => {}
            }
            at += 1;
        }
        self.html.len()
    }
}

impl<'a> Attributes<'a> {
    /// Of two with one meaning, the first holds. `seen` has a bit for each.
    #[inline]
    fn note(&mut self, name: Name, value: &'a str, seen: &mut u16) {
        let mut is_first = |bit: u8| std::mem::replace(seen, *seen | 1 << bit) & 1 << bit == 0;
        match name.as_bytes() {
            b"class" if is_first(0) => self.class = value,
            b"id" if is_first(1) => self.id = value,
            b"role" if is_first(2) => self.role = value,
            b"itemprop" if is_first(3) => self.itemprop = value,
            b"style" if is_first(4) => self.style = value,
            b"hidden" if is_first(5) => self.hidden = !value.eq_ignore_ascii_case("until-found"),
            b"href" | b"src" if is_first(6) => self.address = Some(value),
            b"rel" if is_first(7) => self.rel = value,
            b"name" | b"property" | b"http-equiv" if is_first(8) => self.name = value,
            b"content" | b"datetime" if is_first(9) => self.content = value,
            b"alt" if is_first(10) => self.alt = value,
            b"type" if is_first(11) => self.kind = value,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use lol_html::html_content::TextType;
    use lol_html::{RewriteStrSettings, doc_text, element, rewrite_str};

    use super::*;

    /// The start tags with their classes, the text, and the raw text in capitals.
    fn by_lol_html(page: &str) -> String {
        let found = RefCell::new(String::new());
        let elements = element!("*", |tag| {
            let (name, class) = (tag.tag_name(), tag.get_attribute("class").unwrap_or_default());
            *found.borrow_mut() += &format!("[{}|{class}|{}]", name.get(..16).unwrap_or(&name), tag.can_have_content());
            Ok(())
        });
        let text = doc_text!(|text| {
            let is_visible = matches!(text.text_type(), TextType::Data | TextType::PlainText);
            *found.borrow_mut() += &if is_visible { text.as_str().into() } else { text.as_str().to_uppercase() };
            Ok(())
        });
        let settings =
            RewriteStrSettings::new().append_element_content_handler(elements).append_document_content_handler(text);
        rewrite_str(page, settings.with_strict(false)).unwrap();
        found.into_inner()
    }

    fn by_ours(page: &str) -> String {
        let (mut tokens, mut found) = (Tokens::new(page), String::new());
        while let Some(token) = tokens.next() {
            found += &match token {
                Token::Start { name, has_content, .. } => {
                    format!("[{}|{}|{has_content}]", str::from_utf8(name.as_bytes()).unwrap(), tokens.attributes.class)
                }
                Token::End(_) => String::new(),
                Token::Text(text) => text.into(),
                Token::Raw(text) => text.to_uppercase(),
            };
        }
        found
    }

    #[test]
    fn it_agrees_with_lol_html_on_any_soup() {
        let pieces = "<|</|>|/>|/| |\n|=|\"|'|x|-|--|!|<p|<P>|</p>|<br|<a class=| CLASS=\"a>b\"| class='c'|<!--|-->|--!>|<!|<?|\
            <!DOCTYPE a>|<script>|</script>|</SCRIPT |<script |<style>|</style>|<title>|</title>|</titles>|<noscript>|</noscript>|&amp;";
        let (pieces, mut random) = (Vec::from_iter(pieces.split('|')), fastrand::Rng::with_seed(1));
        for _ in 0..5000 {
            let page =
                String::from_iter((0..random.usize(..16)).map(|_| pieces[random.usize(..pieces.len())])) + " . >";
            assert_eq!(by_ours(&page), by_lol_html(&page), "{page}");
        }
        for page in [
            "<svg><title>a<b>b</b></title><path/><style>c<g></g></style></svg><style>d<g></style>",
            "<svg><g><p>b<script>c<i></script>",
            "<math><mi><a/>a</mi><a/></math><plaintext>b</plaintext><p>",
        ] {
            assert_eq!(by_ours(page), by_lol_html(page), "{page}");
        }
        // Here lol_html departs from the standard, and stays inside the picture.
        assert_eq!(by_ours("<svg/><style>a<b></style>"), "[svg||false][style||true]A<B>");
    }
}

//! Bytes to text, for the whole project.

use std::borrow::Cow;
use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use regex::bytes::Regex;

/// Browsers look at 1,024 bytes first, and then start over if they meet a later declaration.
const DECLARATION_WITHIN: usize = 64 << 10;

/// Decodes by the byte order mark, else by the declared encoding, else by chardetng's answer.
pub fn decode<'a>(bytes: &'a [u8], declared: Option<&str>) -> Cow<'a, str> {
    encoding_of(bytes, declared, true).decode(bytes).0
}

/// For the decoder of a stream, which heeds a byte order mark itself, `bytes` need not be whole.
pub fn encoding_of(bytes: &[u8], declared: Option<&str>, is_whole: bool) -> &'static Encoding {
    let declared = declared.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    declared.unwrap_or_else(|| {
        // chardetng gives this answer too, a hundred times slower.
        if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
            return UTF_8;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, is_whole);
        detector.guess(None, Utf8Detection::Allow)
    })
}

pub fn is_encoding(label: &str) -> bool {
    Encoding::for_label_no_replacement(label.as_bytes()).is_some()
}

/// The encoding that a page's `<meta>` or XML declaration names.
pub fn declared_in_markup(page: &[u8]) -> Option<&'static str> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?is-u)<!--.*?-->|<(?:meta\s[^>]*?charset|(\?)xml\s[^>]*?encoding)\s*=\s*["']?\s*([\w:.-]+)"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let mut found = None;
    for declaration in DECLARATION.captures_iter(&page[..page.len().min(DECLARATION_WITHIN)]) {
        let encoding = declaration.get(2).and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
        found = encoding.or(found);
        if encoding.is_some() && declaration.get(1).is_none() {
            break;
        }
    }
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    found.map(|encoding| encoding.output_encoding().name())
}

/// After the WHATWG's rule for sniffing, but a stray control character does not condemn a text.
pub fn is_binary(bytes: &[u8], declared: Option<&str>) -> bool {
    let declared = declared.and_then(|label| Encoding::for_label(label.as_bytes()));
    let encoding = Encoding::for_bom(bytes).map(|bom| bom.0).or(declared);
    if encoding == Some(UTF_16LE) || encoding == Some(UTF_16BE) {
        return false;
    }
    let head = &bytes[..bytes.len().min(4096)];
    let is_control = |&byte: &u8| (byte < 0x20) & !(9..=0x0d).contains(&byte) & !(0x1a..=0x1b).contains(&byte);
    let controls = usize::from(head.iter().map(is_control).map(u16::from).sum::<u16>());
    head.starts_with(b"%PDF-") || 50 * controls > head.len()
}

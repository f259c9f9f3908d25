//! What the names in `class`, `id`, `role` and `itemprop` say that an element is for.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::memo::Memo;
use super::tags::Tag;

/// A set of the constants below.
pub type Hints = u32;

pub const COMMENTS: Hints = 1;
pub const MENU: Hints = 1 << 1;
pub const FOOTER: Hints = 1 << 2;
pub const CONSENT: Hints = 1 << 3;
pub const SIDE: Hints = 1 << 4;
pub const TEASER: Hints = 1 << 5;
pub const TOOLS: Hints = 1 << 6;
pub const ADVERT: Hints = 1 << 7;
pub const PROMPT: Hints = 1 << 8;
pub const CAPTION: Hints = 1 << 9;
pub const BYLINE: Hints = 1 << 10;
pub const HIDDEN: Hints = 1 << 11;
pub const HEADER: Hints = 1 << 12;
pub const MEDIA: Hints = 1 << 13;
pub const FORM: Hints = 1 << 14;
pub const BOX: Hints = 1 << 15;
pub const QUOTE: Hints = 1 << 16;
pub const SIGNATURE: Hints = 1 << 17;
pub const CODE: Hints = 1 << 18;
pub const CONTENT: Hints = 1 << 19;
pub const BODY: Hints = 1 << 20;
pub const LEAD: Hints = 1 << 21;
pub const TITLE: Hints = 1 << 22;
pub const POST: Hints = 1 << 23;
pub const FORUM: Hints = 1 << 24;

/// The hints under which text is seldom main text.
pub const CLUTTER: Hints =
    COMMENTS | MENU | FOOTER | CONSENT | SIDE | TEASER | TOOLS | ADVERT | PROMPT | CAPTION | BYLINE | HIDDEN;

/// The words in classes and ids that give each hint. `^` and `$` match the edge of a word; `sideBar` and `side-bar` are
/// two words.
const WORDS: &[(Hints, &str)] = &[
    (
        COMMENTS,
        "comment$ comments commentlist commentform commentbox commenttext commentbody koment kommentar \
        disqus ^respond$ ^replies ^opinie ^opinia$ discussion dyskusj ^cmt ^coment",
    ),
    (MENU, "^nav nav$ navig nawigac menu breadcrumb okruszk sciezka pagina pager paging ^skip topbar ^toc$"),
    (FOOTER, "footer ^foot$ stopka copyright contentinfo colophon ^legal disclaimer impressum"),
    (CONSENT, "cookie consent gdpr ^rodo ciasteczk qc-cmp cmpbox cmp-banner usercentrics onetrust didomi privacy"),
    (SIDE, "sidebar ^side$ ^aside complementary ^rail$ seitenleiste"),
    (
        TEASER,
        "related teaser recommend recirc polecam polecan podobn powiazan popular najnowsze najczesciej \
        latest trending outbrain taboola zobacz czytaj similar ^more$ wiecej \
        seealso see-also mostread most-read ^promo ^next$ ^prev$ ^previous empfehl verwandt",
    ),
    (
        TOOLS,
        "share sharing shariff social udostepn spolecz ^print$ drukuj rating ^vote ocen toolbar ^tools \
        ^actions addthis ^likes ^follow sonda ^poll$ ^btn$ ^button",
    ),
    (ADVERT, "^ad$ ^ads$ ^adv$ advert adsense adslot reklam sponsor werbung anzeige ^banner ^baner"),
    (
        PROMPT,
        "newsletter subscri signup sign-up ^login logowanie ^regist paywall ^modal popup ^dialog ^search \
        szukaj donat ^cta$ ^abo$",
    ),
    (CAPTION, "caption credit$ credits podpis bildunter bildtext"),
    (
        BYLINE,
        "byline author autor ^date$ dateline datetime timestamp ^datum ^meta$ metadata postmeta ^tags ^tagi \
        tagcloud keywords ^bio$ zrodlo ^source$ ^posted vcard",
    ),
    (HIDDEN, "^hidden$ ^hide$ sr-only visuallyhidden screen-reader screenreader ^invisible offscreen"),
    (HEADER, "header masthead naglow ^head$ ^logo"),
    (MEDIA, "photo ^foto zdjeci galler galeri image ^img$ picture ^figure slide carousel video player thumb"),
    (BOX, "widget ^box box$ ^module ^card ^panel ^list$ ^item ^info"),
    (QUOTE, "quote cytat cytow cytuj zitat"),
    (SIGNATURE, "signature sygnatur ^sig$ ^sign$ signatur podpis ^edited lastedit ^notice"),
    (CODE, "^code$ codeblock sourcecode syntaxhighl ^hljs prettyprint programlisting ^screen$ ^gist$ ^language-"),
    (CONTENT, "article artyk artikel content ^entry ^post$ ^story ^text ^txt$ ^tekst tresc ^body$ ^main$ ^news$"),
    (
        BODY,
        "articlebody article-body article_body article__body article-content article_content article__content \
        articlecontent article-text articletext entry-content post-content post_content post-body story-body storybody",
    ),
    (
        LEAD,
        "^lead ^intro ^wstep zajawk standfirst summary excerpt subtitle subhead ^dek$ abstract description vorspann",
    ),
    (TITLE, "title tytul headline"),
    (POST, "^post message ^msg ^wpis odpowied ^reply ^answer beitrag ^cooked"),
    (FORUM, "forum phpbb vbulletin xenforo mybb ^ips ipboard discourse ^smf bbpress ^thread ^topic postbit ^watek"),
];

/// The prefixes of classes that state a fact about an element, and do not name its job.
const NOT_A_JOB: &[&str] =
    &["tag-", "category-", "has-", "no-", "with-", "is-", "format-", "hidden-", "hide-", "overflow-"];

struct Word {
    hints: Hints,
    opens: bool,
    closes: bool,
}

static MATCHER: LazyLock<(AhoCorasick, Vec<Word>)> = LazyLock::new(|| {
    let all = WORDS.iter().flat_map(|&(hints, words)| words.split(' ').map(move |word| (hints, word)));
    let describe = |(hints, word): (Hints, &'static str)| {
        (word.trim_matches(['^', '$']), Word { hints, opens: word.starts_with('^'), closes: word.ends_with('$') })
    };
    let (patterns, words): (Vec<&str>, Vec<Word>) = all.map(describe).unzip();
    let matcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .prefilter(false)
        .kind(Some(AhoCorasickKind::DFA))
        .build(patterns);
    (matcher.expect("a few hundred short patterns fit"), words)
});

pub fn of_names(names: &str) -> Hints {
    thread_local!(static MEMO: Memo = Memo::new());
    MEMO.with(|memo| memo.get_or(names, find))
}

fn find(names: &str) -> Hints {
    let (matcher, words) = &*MATCHER;
    let bytes = names.as_bytes();
    let is_edge = |at: usize| match (at.checked_sub(1).map(|at| bytes[at]), bytes.get(at)) {
        (Some(before), Some(after)) if before.is_ascii_alphabetic() && after.is_ascii_alphabetic() => {
            before.is_ascii_lowercase() && after.is_ascii_uppercase()
        }
        _ => true,
    };
    let mut hints = 0;
    for found in matcher.find_overlapping_iter(&bytes[..bytes.len().min(512)]) {
        let word = &words[found.pattern()];
        if (word.opens && !is_edge(found.start())) || (word.closes && !is_edge(found.end())) {
            continue;
        }
        let class_start = names[..found.start()].rfind(' ').map_or(0, |space| space + 1);
        let (class, before) = (&names[class_start..], &names[class_start..found.start()]);
        // `md:hidden` holds only on some screens, and `label-hidden` hides something else.
        let is_conditional = word.hints == HIDDEN
            && (before.ends_with(':') || (word.opens && !["", "u-", "js-", "visually-", "element-"].contains(&before)));
        if !is_conditional && !NOT_A_JOB.iter().any(|prefix| class.starts_with(prefix)) {
            hints |= word.hints;
        }
    }
    hints
}

pub fn of_tag(tag: Tag) -> Hints {
    match tag {
        Tag::Nav => MENU,
        Tag::Aside => SIDE,
        Tag::Footer => FOOTER,
        Tag::Header => HEADER,
        Tag::Form | Tag::Label => FORM,
        Tag::Dialog => PROMPT,
        Tag::Caption => CAPTION,
        Tag::Figure => MEDIA,
        Tag::Time => BYLINE,
        Tag::Quote => QUOTE,
        Tag::Article | Tag::Main => CONTENT,
        _ => 0,
    }
}

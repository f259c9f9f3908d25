//! Phrases by which the furniture of a page announces itself, in the fully described languages.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::memo::Memo;

/// A set of the constants below.
pub type Cues = u8;

pub const COMMENTS: Cues = 1;
pub const TEASER: Cues = 1 << 1;
pub const CREDIT: Cues = 1 << 2;
pub const LEGAL: Cues = 1 << 3;
pub const CALL: Cues = 1 << 4;
/// The line before a quoted reply, and the notes that forums add to a post.
pub const POST_NOTE: Cues = 1 << 5;
/// What forums show beside each post.
pub const POSTER: Cues = 1 << 6;
pub const COOKIES: Cues = 1 << 7;

/// The bytes at the start of a block in which cues are looked for.
const WITHIN_BYTES: usize = 160;

/// The phrases that give each cue. A phrase matches at the start of a word, or after `^`, at the start of the block.
const PHRASES: &[(Cues, &str)] = &[
    (
        COMMENTS,
        "komentarz|skomentuj|^opinie|^wasze opinie|^dodaj opini|^odpowiedz|comments|comment on|a comment|\
        leave a reply|responses to|thoughts on|kommentar|gedanken zu|antworten auf|yorumlar|yorum yap|şərhlər",
    ),
    (
        TEASER,
        "czytaj też|czytaj takż|czytaj równie|czytaj wię|czytaj dalej|^czytaj|^przeczytaj|^zobacz|^polecamy|\
        ^więcej|^sprawdź|^podobne|^powiązane|^najnowsze|^najczęściej|może cię zainteres|^related|read more|^read also|\
        ^read next|^read:|^see also|^see more|^more:|^more from|^more on|^also read|^watch|you may also|you might also|\
        continue reading|^recommended|^most read|lesen sie auch|lesen sie mehr|weiterlesen|^mehr zum|^mehr dazu|\
        ^auch interessant|^ähnliche|^weitere |könnte sie auch|könnte dich auch|devamını oku|ilgili haberler|ətraflı|\
        ^à lire|lire aussi|voir aussi|sur le sujet|puede interesar|lee también|lea también|^puedes ver|^leggi anche|^weiter zu",
    ),
    (
        CREDIT,
        "fot.|foto:|fotos:|^foto |zdjęcie:|zdjęcia:|^zdjęcie|źródło:|^autor|^tagi|^kategori|^dodano|^opublikowan|\
        aktualizacja:|photo:|photo by|image:|credit:|getty images|^source:|^by |^posted|^published|^updated|^tags|\
        ^filed under|bild:|quelle:|^von |^veröffentlicht|^schlagw|^geschrieben|kaynak:|mənbə:|^aktualisiert|^stand:|\
        ^abbildung|^abb.|^screenshot|^crédit|^fuente:|last modified",
    ),
    (
        LEGAL,
        "©|copyright|prawa zastrzeżone|prawem autorskim|praw autorskich|regulamin|polityka prywatno|polityce prywatno|\
        rights reserved|privacy policy|terms of|rechte vorbehalten|datenschutz|impressum|hakları saklı|ohne gewähr|affiliate",
    ),
    (
        CALL,
        "^reklama|newsletter|udostępnij|podziel się|zaloguj|zarejestruj|zapisz się|subskryb|^drukuj|^wyślij|^oceń|\
        ^dołącz|^kliknij tu|^obserwuj|facebook|twitter|javascript|^advertisement|subscribe|sign up|sign in|^log in|^share|\
        ^follow|click here|^contact|^anzeige|^werbung|abonnier|^teilen|anmelden|^folgen sie|gefällt mir|e-mail|email|\
        instagram|pinterest|telegram|whatsapp|drucken|hier klicken|registrier|spende|^unterstütz|donate|^support us|\
        suscríb|síguenos|abonnez",
    ),
    (
        POST_NOTE,
        "napisał:|napisała:|napisał(a)|pisze:|^cytat|^napisane przez|^zamieszczone przez|ostatnio edytowan|\
        ostatnio zmienion|edytowane przez|edytowany przez|zmieniony przez|^wysłane z|^edytowano|wrote:|said:|\
        ^originally posted|last edited|^edited by|^sent from my|schrieb:|^zitat|zuletzt bearbeitet|zuletzt geändert",
    ),
    (
        POSTER,
        "^posty|^postów|postów|^wiadomości:|^dołączył|^rejestracja:|^zarejestrowan|^skąd:|^lokalizacja:|^cytuj|\
        ^odpowiedz z|^posts|^joined|^join date|^messages:|^reputa|^beiträge|^registriert|^dabei seit|^zitieren|^mesajlar",
    ),
    (COOKIES, "cookie|ciasteczk|çerez"),
];

static MATCHER: LazyLock<(AhoCorasick, Vec<(Cues, bool)>)> = LazyLock::new(|| {
    let all = PHRASES.iter().flat_map(|&(cue, phrases)| phrases.split('|').map(move |phrase| (cue, phrase)));
    let (mut patterns, mut meanings) = (Vec::new(), Vec::new());
    for (cue, written) in all {
        let phrase = written.trim_start_matches('^');
        let mut spellings = vec![phrase.to_owned()];
        // The matcher folds only ASCII letters.
        if phrase.chars().any(|c| c.is_lowercase() && !c.is_ascii()) {
            spellings.push(phrase.to_uppercase());
            if let Some(first) = phrase.chars().next().filter(|first| !first.is_ascii()) {
                spellings.push(first.to_uppercase().chain(phrase.chars().skip(1)).collect());
            }
        }
        meanings.extend(spellings.iter().map(|_| (cue, written.starts_with('^'))));
        patterns.extend(spellings);
    }
    let matcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .prefilter(false)
        .kind(Some(AhoCorasickKind::DFA))
        .build(patterns);
    (matcher.expect("a few hundred short patterns fit"), meanings)
});

pub fn of(text: &str) -> Cues {
    thread_local!(static MEMO: Memo = Memo::new());
    let text = text.trim_start_matches(|c: char| c.is_ascii_punctuation() || matches!(c, ' ' | '»' | '►' | '•'));
    MEMO.with(|memo| memo.get_or(&text[..text.floor_char_boundary(WITHIN_BYTES)], |text| find(text).into())) as Cues
}

fn find(text: &str) -> Cues {
    let ((matcher, meanings), mut cues) = (&*MATCHER, 0);
    for found in matcher.find_overlapping_iter(text) {
        let (cue, must_open) = meanings[found.pattern()];
        let opens_word = !text[..found.start()].ends_with(char::is_alphabetic);
        if found.start() == 0 || (opens_word && !must_open) {
            cues |= cue;
        }
    }
    cues
}

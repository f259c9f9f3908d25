//! Why something does not count, in the interface's language.

use crate::facade::Reason;
use crate::figures::UiLanguage;

pub fn meaning(reason: Reason, ui_language: UiLanguage) -> &'static str {
    let polish = match reason {
        Reason::Empty => "nic w nim nie ma",
        Reason::Binary => "zawiera dane binarne, a nie tekst",
        Reason::TooLarge => "przekracza limit rozmiaru",
        Reason::TooComplex => "liczba znaczników lub zagnieżdżeń przekracza limit",
        Reason::UnsupportedFormat => "freqdict nie czyta tego formatu",
        Reason::Unreadable => "nie udało się go odczytać",
        Reason::BadRow => "wiersz jest błędny albo nie ma pola z tekstem",
        Reason::NoText => "brak tekstu głównego",
        Reason::OtherLanguage => "jest w języku, którego korpus nie zbiera",
        Reason::UnknownLanguage => "za mało tekstu, by rozpoznać język",
        Reason::UnspacedLanguage => "w tym języku nie stawia się spacji między słowami",
        Reason::Garbled => "litery zniekształciło złe kodowanie",
        Reason::KeywordList => "to lista słów kluczowych, a nie tekst ciągły",
        Reason::NearCopy => "to kopia lub niemal kopia innego dokumentu",
        Reason::Repeated => "ten tekst policzono w innym miejscu",
        Reason::Template => "powtarza się na wielu stronach witryny",
        Reason::Robots => "zabrania tego robots.txt",
        Reason::Noindex => "strona prosi, by jej nie indeksować",
        Reason::Redirect => "prowadzi pod inny adres",
        Reason::LinkList => "to mapa witryny lub kanał, z którego wzięto adresy",
        Reason::Excluded => "wyklucza go filtr adresów",
        Reason::TooDeep => "leży poza zadaną głębokością",
        Reason::SiteCap => "witryna osiągnęła limit stron",
        Reason::LevelCap => "nie należy do najlepszych stron swojej głębokości",
        Reason::Trap => "to jeden z nieskończenie wielu adresów bez nowego tekstu",
        Reason::PrivateAddress => "prowadzi do sieci prywatnej",
        Reason::BotWall => "witryna odprawia roboty",
        Reason::Removed => "usunięto go z korpusu",
        Reason::HttpError => "serwer odpowiedział błędem",
        Reason::Timeout => "serwer odpowiadał zbyt długo",
        Reason::Dns => "nie udało się ustalić adresu serwera",
        Reason::Connection => "połączenie odrzucono lub przerwano",
        Reason::Tls => "nie udało się nawiązać bezpiecznego połączenia",
        Reason::CutShort => "odpowiedź się urwała lub nie dała się zdekodować",
        Reason::RedirectLoop => "przekierowania nie mają końca",
        Reason::BadRedirect => "przekierowuje poza sieć WWW albo z https na http",
        Reason::RobotsUnavailable => "nie udało się odczytać robots.txt, co na razie zamyka witrynę",
        Reason::Damaged => "plik jest uszkodzony lub urwany",
        Reason::Encrypted => "plik jest zaszyfrowany",
        Reason::Reserved => "właściciel zastrzega prawo do eksploracji tekstu",
        Reason::OutOfScope => "leży poza zakresem pobierania",
        Reason::Nofollow => "prowadzą tu tylko odnośniki, za którymi roboty mają nie iść",
        Reason::Browser => "przeglądarka zawiodła przy wykonywaniu skryptów strony",
    };
    // The library words these few with the flags that set them.
    let english = match reason {
        Reason::Excluded => "a filter of addresses rules it out",
        Reason::TooDeep => "it lies beyond the depth that was set",
        Reason::SiteCap => "its site has reached the limit of pages",
        Reason::LevelCap => "it is not among the best pages of its depth",
        Reason::Removed => "it was taken out of the corpus",
        _ => reason.meaning(),
    };
    ui_language.pick(english, polish)
}

//! Books, subtitles, chats and wiki pages, as people get them.

use serde_json::json;

use crate::formats::{read, zip};

const LICENCE: &str = "Updated editions will replace the previous one.";

fn epub(identifier: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let items =
        parts.iter().map(|(name, _)| format!("<item id='{name}' href='{name}' media-type='application/xhtml+xml'/>"));
    let spine = parts.iter().map(|(name, _)| format!("<itemref idref='{name}'/>"));
    let package = format!(
        "<package><identifier>{identifier}</identifier>{}{}<reference type='toc' href='spis.html'/></package>",
        String::from_iter(items),
        String::from_iter(spine)
    );
    let container = "<container><rootfile full-path='book.opf'/></container>";
    zip(&[
        &[("mimetype", "application/epub+zip"), ("META-INF/container.xml", container), ("book.opf", &package)],
        parts,
    ]
    .concat())
}

#[test]
fn a_gutenberg_book_is_what_stands_between_its_marks() {
    let (start, end) =
        ("*** START OF THE PROJECT GUTENBERG EBOOK CZAPLA ***", "*** END OF THE PROJECT GUTENBERG EBOOK CZAPLA ***");
    let text = format!(
        "Title: Czapla\n\n{start}\n\nProduced by volunteers\n\nCzapla stała.\n\n[Illustration]\n\nTak.\n{end}\n\n{LICENCE}"
    );
    let page = format!(
        "<p>Title: Czapla<div>{start}</div><p><a href='#r1'>Rozdział</a><p>Czapla sta<span class=pagenum>[5]</span>ła.<p>Tak.<div>{end}</div><p>{LICENCE}"
    );
    let (front, back) = (
        format!("<p>Title: Czapla</p><p>{start}</p><p>Czapla stała.</p>"),
        format!("<p>Tak.</p><p>{end}</p><p>{LICENCE}</p>"),
    );
    let book = epub("", &[("spis.html", "<p>Spis</p>"), ("a.html", &front), ("b.html", &back)]);
    for (name, file) in
        [("a.txt", text.replace('\n', "\r\n").into_bytes()), ("a.html", page.into_bytes()), ("a.epub", book)]
    {
        assert_eq!(read(name, file), ["Czapla stała.\nTak."], "{name}");
    }
}

#[test]
fn wolne_lektury_loses_its_notes_labels_and_footer() {
    let text = "Czapla stała w wodzie.\n\nTak.\n\n\n-----\nTa lektura, podobnie jak tysiące innych, dostępna jest na stronie.\n\n\
                Opracowanie redakcyjne i przypisy: redakcja.\n";
    let body = "<div id=\"book-text\"><p><a class='anchor' href='#f1'>1</a><a class='theme-begin' href='#m'>Ptak</a>Czapla\
                <a class='annotation' href='#n1'>[1]</a> stała w wodzie.</p><div class='verse'>Tak.</div></div>";
    let page =
        format!("<div id=toc><a href='#s'>Spis</a></div>{body}<div id=footnotes><p>czapla — ptak brodzący</div>");
    let parts =
        [("part1.html", body), ("annotations.html", "<p>ptak brodzący</p>"), ("fund1.xhtml", "<p>Wesprzyj nas</p>")];
    let book = epub("https://wolnelektury.pl/katalog/lektura/czapla", &parts);
    for (name, file) in [("a.txt", text.into()), ("a.html", page.into_bytes()), ("a.epub", book)] {
        assert_eq!(read(name, file), ["Czapla stała w wodzie.\nTak."], "{name}");
    }
}

#[test]
fn fiction_book_gives_its_bodies() {
    let book = "<?xml version='1.0' encoding='windows-1250'?><FictionBook><description><genre>proza</genre></description><body><section>\
        <title><p>Żuraw</p></title><p><emphasis>Ś</emphasis>pi<a type='note'>1</a> tu.</p><poem><v>Raz</v><v>dwa</v></poem></section></body>\
        <body name='notes'><p>Twardo.</p></body><binary>QUJD</binary></FictionBook>";
    let book = encoding_rs::WINDOWS_1250.encode(book).0;
    for (name, file) in [("a.fb2", book.to_vec()), ("a.fb2.zip", zip(&[("a.fb2", &book)]))] {
        assert_eq!(read(name, file), ["Żuraw\nŚpi tu.\nRaz\ndwa\nTwardo."]);
    }
}

#[test]
fn each_kind_of_subtitles_gives_the_same_words() {
    let substation = "[Script Info]\nTitle: Film\n[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n\
        Comment: 0,0:00:00.00,0:00:01.00,A,,0,0,0,,Uwaga\nDialogue: 0,0:00:01.00,0:00:03.00,A,Ola,0,0,0,,{\\i1}Czapla śpi,\\Nżuraw nie.\n\
        Dialogue: 0,0:00:04.00,0:00:05.00,A,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}Chodź{uwaga}my.\n";
    for (name, file) in [
        ("a.txt", "{1}{1}movie info: XVID 25fps\n{10}{60}{y:i}Czapla śpi,|{c:$0000ff}żuraw nie.\n{70}{}Chodźmy.\n"),
        ("a.sub", "{10}{60}Czapla śpi,|żuraw nie.\n{70}{90}Chodźmy.\n"),
        ("a.txt", "[10][60]/Czapla śpi,|/żuraw nie.\n[70][90]Chodźmy.\n"),
        ("a.txt", "00:00:01:Czapla śpi,|żuraw nie.\n00:00:04:Chodźmy.\n"),
        ("a.ass", substation),
    ] {
        assert_eq!(read(name, file.replace('\n', "\r\n")), ["Czapla śpi, żuraw nie.\nChodźmy."], "{file}");
    }
}

#[test]
fn rolling_captions_are_said_once_and_a_repeated_cry_twice() {
    let file = |cues: &[&str]| {
        String::from_iter(
            cues.iter().enumerate().map(|(at, cue)| format!("{at}\n00:00:0{at},000 --> 00:00:0{at},900\n{cue}\n\n")),
        )
    };
    let rolling = file(&["czapla stoi", "czapla stoi\nw wodzie", "w wodzie", "w wodzie\ni czeka"]);
    assert_eq!(read("a.srt", rolling), ["czapla stoi w wodzie i czeka"]);
    assert_eq!(read("a.srt", file(&["Stój!", "Stój!", "Nie."])), ["Stój!\nStój!\nNie."]);
}

#[test]
fn a_chat_gives_only_what_people_typed() {
    let android = "12.03.2024, 10:14 - Wiadomości są szyfrowane.\n12.03.2024, 10:15 - Osoba A: Czapla\nprzyleciała\n\
                   12.03.2024, 10:16 - Osoba B: <Pominięto multimedia>\n12.03.2024, 10:17 - Osoba B: Zrób zdjęcie: szybko\n";
    let iphone = "[3/12/24, 10:15:01\u{202f}AM] Osoba A: Czapla\nprzyleciała\n\u{200e}[3/12/24, 10:16:00\u{202f}AM] Osoba B: \u{200e}image omitted\n\
                  [3/12/24, 10:17:00\u{202f}AM] Osoba B: Zrób zdjęcie: szybko \u{200e}<This message was edited>\n";
    let telegram = json!({"name": "Ptaki", "messages": [
        {"type": "service", "actor": "Osoba A", "text": "dołącza"},
        {"type": "message", "from": "Osoba A", "text": ["Cza", {"type": "bold", "text": "pla"}, " przyleciała"]},
        {"type": "message", "from": "Osoba B", "text": "Zrób zdjęcie: szybko"},
    ]});
    let by_bytes = |text: &str| String::from_iter(text.bytes().map(char::from));
    let messenger = json!({"participants": [{"name": "Osoba A"}], "messages": [
        {"sender_name": "Osoba A", "content": by_bytes("Czapla przyleciała")},
        {"sender_name": "Osoba B", "content": "Osoba B sent an attachment."},
        {"sender_name": "Osoba B", "content": by_bytes("Zrób zdjęcie: szybko")},
    ]});
    let page = "<div class=\"page_body chat_page\"><div class='from_name'>Osoba A</div><div class='text'>Czapla przyleciała</div>\
                <div class='date'>10:17</div><div class='text'>Zrób zdjęcie: szybko</div></div>";
    for (name, file) in [
        ("a.txt", android.to_owned()),
        ("_chat.txt", iphone.to_owned()),
        ("result.json", format!("{telegram:#}")),
        ("message_1.json", messenger.to_string()),
        ("messages.html", page.to_owned()),
    ] {
        assert_eq!(read(name, file), ["Czapla przyleciała\nZrób zdjęcie: szybko"], "{name}");
    }
    let diary = "12.03.2024, 10:15 - Widzę czaplę.\n13.03.2024, 11:00 - Odleciała.";
    assert_eq!(read("a.txt", diary), [diary]);
}

#[test]
fn a_wiki_page_reads_as_it_shows() {
    let page = |text: &str| {
        let dump = format!("<mediawiki><page><ns>0</ns><text>{}</text></page></mediawiki>", text.replace('<', "&lt;"));
        read("a.xml", dump).remove(0)
    };
    assert_eq!(page("[[Kot domowy|kot]]y, [[pies]]ki i [[Żuraw|żurawi]]ów"), "koty, pieski i żurawiów");
    assert_eq!(
        page("__BEZSPISU__Raz <includeonly>nic</includeonly>d<noinclude>wa</noinclude> km<sup>2</sup>"),
        "Raz dwa km²"
    );
    for table in
        [":{| class=x\n|-\n| a\n{|\n|b\n|}\n c\n|}", "{{Początek}}\n|-\n! a\n| {{B\n|c}}\n|}", "{|\n|a\n{{Koniec}}"]
    {
        assert_eq!(page(&format!("Raz {{{{A\n|b=c\n}}}}\n{table}\n== Dwa ==\nTrzy")), "Raz\nDwa\nTrzy", "{table}");
    }
}

#[test]
fn markdown_keeps_a_note_mark_out_of_its_word() {
    assert_eq!(read("a.md", "Czapla<sup>1</sup> stoi\r\r\nw wodzie.\r\r\n"), ["Czapla¹ stoi w wodzie."]);
}

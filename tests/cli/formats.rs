//! The formats beyond pages and plain text, their archives, and their damage. Files from other programs are in `tests/programs`.

use std::io::{Cursor, Write};

use crate::server::{Reply, Server};
use crate::support::{Desk, NO_LINKS, own_word, page, prose, text};

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(bytes.as_ref()).unwrap();
    gzip.finish().unwrap()
}

pub fn zip(members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn tar(members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.as_ref().len() as u64);
        tar.append_data(&mut header, name, bytes.as_ref()).unwrap();
    }
    tar.into_inner().unwrap()
}

pub fn record(kind: &str, url: &str, block: impl AsRef<[u8]>) -> Vec<u8> {
    let length = block.as_ref().len();
    let head = format!("WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nContent-Length: {length}\r\n\r\n");
    [head.as_bytes(), block.as_ref(), b"\r\n\r\n"].concat()
}

pub fn docx(text: &str) -> Vec<u8> {
    let body = format!("<w:document xmlns:w='w'><w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body></w:document>");
    zip(&[("[Content_Types].xml", "<Types/>"), ("word/document.xml", &body)])
}

fn rows(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| format!("{}\n", serde_json::json!({"text": prose(number)}))).collect()
}

/// For each document of the file, its text or else its reason.
pub fn read(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let desk = Desk::new();
    desk.write(name, bytes);
    let rows = desk.rows(&format!("extract {name} --assume-lang pl"));
    rows.iter().map(|row| text(&row[if row["reason"].is_null() { "text" } else { "reason" }])).collect()
}

#[test]
fn subtitles_lose_their_numbers_timings_and_tags() {
    let srt = "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>Wróciłem do</i>\n\n2\n00:00:02,100 --> 00:00:04,000\ndomu.\n\n\
               3\n00:00:05,000 --> 00:00:06,000\n- Kiedy?\n- Dziś.\n";
    let vtt = "WEBVTT\nKind: captions\n\nNOTE uwaga\ntłumacza\n\npierwsza\n00:01.000 --> 00:02.000 align:start\n\
               <v Ola>Wróciłem do\n\n00:02.100 --> 00:04.000\ndomu.\n\n00:05.000 --> 00:06.000\n- Kiedy?\n- Dziś.\n";
    for (name, file) in [("a.srt", srt), ("a.txt", srt), ("a.srt", &srt.replace('\n', "\r\n")), ("a.vtt", vtt)] {
        assert_eq!(read(name, file), ["Wróciłem do domu.\n- Kiedy? - Dziś."], "{name}");
    }
}

#[test]
fn a_dump_gives_its_articles_without_their_markup() {
    let article = "{{Infobox|nazwa=Bóbr}}\n'''Bóbr''' żyje nad [[Rzeka|rzekami]] i [[staw]]ami&lt;ref&gt;Atlas&lt;/ref&gt;.\n\
        [[Plik:Bóbr.jpg|mały|Zdjęcie]]\n== Tamy ==\n{|\n| komórka\n|}\n* Buduje [https://a.example/ wysokie] tamy.\n\
        [[Kategoria:Ssaki]] [[en:Beaver]]";
    let page = |head: &str, text: &str| format!("<page>{head}<revision><text>{text}</text></revision></page>");
    let dump = format!(
        "<mediawiki><siteinfo><base>https://pl.wiki.example/wiki/Start</base><namespaces>\
         <namespace key='14'>Kategoria</namespace></namespaces></siteinfo>{}{}{}</mediawiki>",
        page("<title>Bobry</title><ns>0</ns><redirect title='Bóbr'/>", "#PATRZ [[Bóbr]]"),
        page("<title>Dyskusja:Bóbr</title><ns>1</ns>", "Nie zgadzam się."),
        page("<title>Bóbr</title><ns>0</ns>", article),
    );
    let unclosed = page("<title>A</title>", &"&lt;ref&gt;żółć".repeat(60));
    assert_eq!(read("a.xml", format!("<mediawiki>{unclosed}</mediawiki>")), ["too-complex"]);
    assert_eq!(read("a.xml-p1p9.gz", gzip(dump)), ["Bóbr żyje nad rzekami i stawami.\nTamy\nBuduje wysokie tamy."]);
}

#[test]
fn tei_gives_the_reading_text_of_each_document() {
    let tei = |body: &str| {
        format!("<TEI><teiHeader><title>Tytuł</title><p>Licencja</p></teiHeader><text><body>{body}</body></text></TEI>")
    };
    let first = "<p>Sta<lb break='no'/>ry <choice><sic>mots</sic><corr>most</corr></choice><note>Z drewna.</note> \
                 <del>nie</del> <hi>s</hi>toi.</p><fw>Pagina</fw>";
    let corpus = format!("<teiCorpus>{}{}</teiCorpus>", tei(first), tei("<l>Raz</l><l>dwa</l>"));
    assert_eq!(read("a.xml", corpus), ["Stary most stoi.\nZ drewna.", "Raz\ndwa"]);
    assert_eq!(read("a.xml", "<a><b>Raz dwa.</b><c>Trzy</c><c>czte"), ["Raz dwa.\nTrzy", "damaged"]);
}

#[test]
fn text_files_count_the_same_in_each_encoding() {
    let line = format!("Śląską łąkę źle oświetlał księżyc. {}", prose(1));
    for (name, file) in [
        ("a.csv", format!("id;Text\r\n1;\"{line}\"\r\n")),
        ("a.md", format!("---\ntitle: A\n---\n\n*{line}*\n\n```\nkod\n```\n")),
        ("a.srt", format!("1\n00:00:01,000 --> 00:00:02,000\n{line}\n")),
        ("a.xml", format!("<a><p>{line}</p></a>")),
    ] {
        for bytes in [
            file.clone().into_bytes(),
            format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding_rs::WINDOWS_1250.encode(&file).0.into(),
            encoding_rs::ISO_8859_2.encode(&file).0.into(),
        ] {
            assert_eq!(read(name, bytes), [line.as_str()], "{name}");
        }
    }
}

#[test]
fn a_bad_row_of_a_table_is_named_and_the_others_are_kept() {
    assert_eq!(read("a.csv", "id,text\n1,\"Raz, dwa\"\n2,Trzy, cztery\n3,Pięć\n"), ["Raz, dwa", "bad-row", "Pięć"]);
    assert_eq!(read("a.csv", "id,text\n1,Raz\n2,\"Dwa\n3,Trzy\n"), ["Raz", "damaged"]);
    assert_eq!(read("a.csv", "id,body\n1,text\n2,Raz\n"), ["bad-row"]);
    assert_eq!(read("a.csv", "sep=;\nRaport;\n;\nid;text\n1;Raz\n"), ["Raz"]);
    assert_eq!(read("a.jsonl", "{\"text\":\"Raz\"}\r{\"text\":\"Dwa\"}\r"), ["Raz", "Dwa"]);
}

#[test]
fn warc_bodies_are_decoded_and_other_records_are_named() {
    let packed = gzip(page(1, NO_LINKS));
    let head =
        "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n";
    let chunked = [format!("{head}{:x}\r\n", packed.len()).as_bytes(), &packed, b"\r\n0\r\n\r\n"].concat();
    let records = [
        record("request", "http://a.example/", "GET / HTTP/1.1\r\n\r\n"),
        record("response", "<http://a.example/>", chunked),
        record("revisit", "http://a.example/", ""),
        record("response", "http://a.example/gone", "HTTP/1.1 404 Not Found\r\n\r\n<p>Nie ma."),
        record("conversion", "http://b.example/", prose(2)),
        record("conversion", "http://c.example/", prose(3))[..200].to_vec(),
    ];
    let expected = [&prose(1), "repeated", "http-error", &prose(2), "damaged"];
    assert_eq!(read("a.warc.gz", records.iter().flat_map(gzip).collect::<Vec<_>>()), expected);
    assert_eq!(read("a.warc", records.concat()), expected);
}

#[test]
fn what_comes_before_the_damage_is_kept() {
    let texts = Vec::from_iter((0..300).map(|number| (format!("{number}.txt"), prose(number))));
    let members = Vec::from_iter(texts.iter().map(|(name, text)| (name.as_str(), text)));
    for (name, whole) in
        [("a.jsonl.gz", gzip(rows(0..300))), ("a.tar.gz", gzip(tar(&members))), ("a.zip", zip(&members))]
    {
        assert_eq!(read(name, &whole), Vec::from_iter((0..300).map(prose)), "{name}");
        let found = read(name, &whole[..whole.len() / 2]);
        assert_eq!(found[..100], Vec::from_iter((0..100).map(prose)), "{name}");
        assert_eq!(found.last().unwrap(), "damaged", "{name}");
    }
    for name in ["a.pdf", "a.docx", "a.parquet", "a.xz", "a.zst", "a.bz2", "a.epub"] {
        assert_eq!(read(name, "To nie jest taki plik."), ["damaged"], "{name}");
    }
}

#[test]
fn an_archive_stands_for_its_folder_and_a_stopped_import_of_it_goes_on() {
    let desk = Desk::new();
    let inner = zip(&[("b.docx", docx(&prose(20))), ("../../c.txt", prose(21).into())]);
    desk.write("in.tar.gz", gzip(tar(&[("in/a/rows.jsonl.gz", gzip(rows(0..20))), ("in/b.zip", inner)])));
    desk.ok("build in.tar.gz --max-pages 7");
    assert_eq!(desk.status()["documents"], 7);
    let message = String::from_utf8(desk.run("build").stderr).unwrap();
    assert!(message.contains("Read 22 documents (7 unchanged)"), "{message}");
    let counts = desk.counts();
    assert!((0..22).all(|number| counts[&own_word(number)] == 1));
    assert_eq!(desk.status()["sources"], 2);
    assert_eq!(desk.fate("in.tar.gz!/in/b.zip!/c.txt"), "done");
}

#[test]
fn a_crawl_reads_documents_too() {
    let server = Server::start(|request| match request.path.as_str() {
        "/" => Reply::html(page(0, &["/a.docx", "/b.md", "/c.pdf"])),
        "/a.docx" => Reply::of("application/octet-stream", docx(&prose(1))),
        "/b.md" => Reply::of("text/plain", format!("[{}](adres)", prose(2))),
        "/c.pdf" => Reply::of("application/pdf", "%PDF-1.4 i nic"),
        _ => Reply::status(404),
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example/", server.build()));
    assert_eq!([own_word(1), own_word(2), "adres".into()].map(|word| desk.count(&word)), [1, 1, 0]);
    assert_eq!(desk.fate("/c.pdf"), "damaged");
}

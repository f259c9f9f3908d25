//! Servers that misbehave, and corpora that are busy, damaged or too new.

use std::io::Write;
use std::time::Duration;

use crate::server::{Reply, Server, closed_port};
use crate::support::{Desk, NO_LINKS, page, prose};

const HEAD: &[u8] = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>";

#[test]
fn each_fault_ends_in_a_reason_after_bounded_retries() {
    let server = Server::start(|request| match request.host.split('.').next().unwrap() {
        _ if request.path == "/robots.txt" => Reply::status(404),
        "silent" => Reply::Raw(|_| {
            std::thread::sleep(Duration::from_secs(10));
            Ok(())
        }),
        "reset" => Reply::Raw(|_| Ok(())),
        "short" => Reply::Raw(|stream| {
            stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 999\r\n\r\n<p>Ala")
        }),
        "drip" => Reply::Raw(|stream| {
            stream.write_all(HEAD)?;
            (0..200).try_for_each(|_| stream.write_all(b"a").map(|()| std::thread::sleep(Duration::from_millis(50))))
        }),
        "picture" => Reply::of("image/png", page(1, NO_LINKS)),
        "binary" => Reply::html([0, 1, 2, 3].repeat(100)),
        "error" => Reply::status(500),
        "once" if request.earlier == 0 => Reply::Raw(|_| Ok(())),
        _ => Reply::html(page(0, NO_LINKS)),
    });
    let faults = [
        ("silent", "timeout"),
        ("reset", "connection"),
        ("short", "cut-short"),
        ("drip", "timeout"),
        ("picture", "unsupported-format"),
        ("binary", "binary"),
        ("error", "http-error"),
        ("once", "done"),
    ];
    let desk = Desk::new();
    desk.ok(&format!(
        "{} --timeout 3 {}",
        server.build(),
        faults.map(|fault| format!("http://{}.example/", fault.0)).join(" ")
    ));
    for (host, fate) in faults {
        assert_eq!(desk.fate(&format!("{host}.example/")), fate, "{host}");
    }
    assert!(server.log().iter().all(|request| request.earlier < 3));
}

#[test]
fn endless_bodies_and_compression_bombs_are_too_large() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    (0..40).for_each(|_| gzip.write_all(&vec![b' '; 1 << 20]).unwrap());
    let bomb = gzip.finish().unwrap();
    let server = Server::start(move |request| match request.path.as_str() {
        "/" => Reply::html(page(0, &["/bomb", "/endless"])),
        "/bomb" => Reply::html(bomb.clone()).with("Content-Encoding: gzip"),
        "/endless" => Reply::Raw(|stream| {
            stream.write_all(HEAD).and_then(|()| (0..2000).try_for_each(|_| stream.write_all(&vec![b'a'; 1 << 20])))
        }),
        _ => Reply::status(404),
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example/", server.build()));
    assert_eq!([desk.fate("/bomb"), desk.fate("/endless")], ["too-large"; 2]);
}

#[test]
fn a_failed_handshake_is_never_retried_in_plain_http() {
    let (server, desk) = (Server::start(|_| Reply::html(page(0, NO_LINKS))), Desk::new());
    desk.fails(1, &format!("build --delay 0 {}", server.url.replace("http:", "https:")));
    assert_eq!(desk.fate("/"), "tls");
    assert!(server.log().is_empty());
}

#[test]
fn no_network_names_the_demo_and_one_dead_start_stops_nothing() {
    let (server, desk) = (Server::start(|_| Reply::html(page(0, NO_LINKS))), Desk::new());
    assert!(desk.fails(1, &format!("build {} {}", closed_port(), closed_port())).contains("--demo"));
    desk.ok(&format!("build --delay 0 {} {}", closed_port(), server.url));
    assert_eq!((&desk.status()["documents"], &desk.status()["failed"]), (&1.into(), &1.into()));
}

#[test]
fn a_lost_or_damaged_index_is_made_again() {
    let desk = Desk::new();
    desk.write("a.txt", Vec::from_iter((0..300).map(prose)).join("\n"));
    desk.ok("build a.txt");
    let counts = desk.counts();
    std::fs::remove_dir_all(desk.path("corpus/corpus.index")).unwrap();
    desk.write("corpus/corpus.cache/pl.words", "nonsense");
    assert_eq!(desk.counts(), counts);

    let lines = desk.ok("kwic się --all");
    let file = |ending: &str| {
        let mut files = std::fs::read_dir(desk.path("corpus/corpus.index")).unwrap().map(|file| file.unwrap().path());
        files.find(|file| file.to_string_lossy().ends_with(ending)).unwrap()
    };
    let flip = |ending: &str, at: usize| {
        let mut bytes = std::fs::read(file(ending)).unwrap();
        bytes[at] ^= 1;
        std::fs::write(file(ending), bytes).unwrap();
    };
    let mishaps: [&dyn Fn(); 3] = [
        &|| std::fs::remove_file(file(".segment")).unwrap(),
        &|| std::fs::write(file(".segment"), "short").unwrap(),
        &|| flip("manifest", 30),
    ];
    for mishap in mishaps {
        mishap();
        assert_eq!(desk.ok("kwic się --all"), lines);
    }

    (0..20_000).step_by(2000).for_each(|at| flip(".segment", at));
    for command in ["check", "kwic się --all", "search się"] {
        let message = desk.fails(1, command);
        assert!(message.contains("index is damaged") && message.contains("freqdict rebuild"), "{message}");
    }
    desk.ok("rebuild");
    desk.ok("check");
    assert_eq!(desk.counts(), counts);
}

#[test]
fn a_newer_corpus_is_refused_untouched() {
    let desk = Desk::new();
    desk.write("a.txt", prose(1));
    desk.ok("build a.txt");
    let database = desk.path("corpus/corpus.sqlite");
    rusqlite::Connection::open(&database).unwrap().pragma_update(None, "user_version", 99).unwrap();
    let before = std::fs::read(&database).unwrap();
    for command in ["top", "build a.txt", "rebuild"] {
        assert!(desk.fails(1, command).contains("upgrade freqdict"));
    }
    assert!(std::fs::read(&database).unwrap() == before);
}

//! Refreshing, removing, dead links and WARC.

use serde_json::json;

use crate::server::{Reply, Server};
use crate::support::{Desk, ENGLISH, NO_LINKS, own_word, page};

#[test]
fn a_refresh_replaces_removes_or_keeps() {
    let server = Server::start(|request| match (request.path.as_str(), request.earlier) {
        ("/", _) if request.headers.contains("if-none-match: \"v1\"") => Reply::status(304),
        ("/", 0) => Reply::html(page(0, &["/changed", "/gone", "/flaky", "/dated"])).with("ETag: \"v1\""),
        ("/changed", earlier) => Reply::html(page(10 + earlier, NO_LINKS)),
        ("/gone", 0) => Reply::html(page(2, NO_LINKS)),
        ("/flaky", 0) => Reply::html(page(3, NO_LINKS)),
        ("/flaky", _) => Reply::status(500),
        ("/dated", _) if request.headers.contains("if-modified-since: mon, 01 jan 2024") => Reply::status(304),
        ("/dated", 0) => Reply::html(page(4, NO_LINKS)).with("Last-Modified: Mon, 01 Jan 2024 00:00:00 GMT"),
        _ => Reply::status(410),
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example/", server.build()));
    desk.ok("build --refresh");
    assert_eq!(server.visits().len(), 5, "nothing is due yet");
    desk.ok("build --refresh --older-than 0s");
    assert_eq!([0, 10, 11, 2, 3, 4].map(|n| desk.count(&own_word(n))), [1, 0, 1, 0, 1, 1]);
    assert!(desk.rows(&format!("search {}", own_word(10))).is_empty());
    desk.ok("check");

    let database = rusqlite::Connection::open(desk.path("corpus/corpus.sqlite")).unwrap();
    database.execute("UPDATE addresses SET visited_at = visited_at - 13 * 3600", []).unwrap();
    let before = server.visits().len();
    desk.ok("build --refresh");
    let again = &server.visits()[before..];
    assert!(again.contains(&"a.example/changed".into()) && !again.contains(&"a.example/dated".into()), "{again:?}");
}

#[test]
fn remove_takes_documents_out_for_good() {
    let server =
        Server::start(|request| Reply::html(page(request.host.len() * 100 + request.path.len(), &["/a", "/b/c"])));
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example/ http://bb.example/", server.build()));
    desk.fails(2, "remove");
    desk.fails(2, "remove --older-than 30");
    for (removal, left) in [("--older-than 1d", 6), ("--url-prefix http://a.example/b", 5), ("--source bb.example", 2)]
    {
        desk.ok(&format!("remove {removal}"));
        assert_eq!(desk.status()["documents"], left);
    }
    desk.ok("build --older-than 0s");
    assert_eq!((desk.status()["documents"].clone(), desk.fate("a.example/b/c")), (json!(2), "removed".into()));
    desk.ok("check");
}

#[test]
fn dead_links_are_listed_with_the_pages_that_have_them() {
    let server = Server::start(|request| match request.path.as_str() {
        "/" => Reply::html(page(0, &["/a", "/dead"])),
        "/a" => Reply::html(page(1, &["/dead"])),
        _ => Reply::status(404),
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example/ --warc out.warc", server.build()));
    let dead = desk.rows("urls --state failed").remove(0);
    assert_eq!(
        [&dead["url"], &dead["status"], &dead["referrer"]],
        [&json!("http://a.example/dead"), &json!(404), &json!("http://a.example/")]
    );
    assert_eq!(dead["referrers"], json!(["http://a.example/", "http://a.example/a"]));

    let warc = std::fs::read_to_string(desk.path("out.warc")).unwrap();
    assert_eq!(warc.matches("WARC-Type: response\r\n").count(), server.log().len());
    assert!(warc.starts_with("WARC/1.") && warc.contains(&format!("\r\n\r\n{}\r\n\r\n", page(1, &["/dead"]))));
}

#[test]
fn extract_fetches_an_address_and_follows_no_link() {
    let server =
        Server::start(|request| if request.path == "/" { Reply::html(page(0, &["/a"])) } else { Reply::status(404) });
    let rows = Desk::new().rows(&format!("extract --delay 0 {0}/ {0}/dead", server.url));
    assert_eq!([&rows[0]["lang"], &rows[1]["reason"]], ["pl", "http-error"]);
    assert_eq!(server.sorted_visits(), ["/", "/dead"]);
}

#[test]
fn a_refresh_reads_unchanged_pages_again_once_they_would_be_read_differently() {
    let server = Server::start(|request| match request.path.as_str() {
        _ if request.headers.contains("if-none-match") => Reply::status(304),
        "/" => Reply::html(page(0, &["/en"])).with("ETag: \"v1\""),
        "/en" => Reply::html(format!("<p>{ENGLISH}")).with("ETag: \"v1\""),
        _ => Reply::status(404),
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example/", server.build()));
    assert_eq!((desk.fate("/en").as_str(), desk.count("dalej")), ("other-language", 0));
    desk.ok("build --lang en --older-than 0s");
    assert_eq!(desk.fate("/en"), "done");
    desk.ok("build --all-text --older-than 0s");
    assert_eq!(desk.count("dalej"), 1);
}

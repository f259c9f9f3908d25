//! Which addresses a crawl visits, and in what order.

use std::io::Write;

use crate::server::{Reply, Request, Server};
use crate::support::{Desk, ENGLISH, NO_LINKS, own_word, page};

fn number(request: &Request) -> usize {
    format!("{}{}", request.host, request.path)
        .bytes()
        .fold(0, |hash, byte| (hash * 131 + usize::from(byte)) % 1_000_003)
}

/// Each page links to the three below it, four levels deep.
fn tree(request: &Request) -> Reply {
    let links = ["a/", "b/", "c/", "http://sub.a.example/", "http://b.example/"];
    let count = match request.path.matches('/').count() {
        _ if request.path == "/robots.txt" => return Reply::status(404),
        1 if request.host == "a.example" => 5,
        1..4 if request.host == "a.example" => 3,
        _ => 0,
    };
    Reply::html(page(number(request), &links[..count]))
}

fn visits(arguments: &str) -> Vec<String> {
    let server = Server::start(tree);
    Desk::new().ok(&format!("{} {arguments}", server.build()));
    server.visits()
}

#[test]
fn scope_filters_and_caps_bound_a_crawl() {
    for (arguments, expected) in [
        ("http://a.example/", 41),
        ("http://a.example/ --scope any", 42),
        ("http://a.example/b/ --scope path", 13),
        ("http://a.example/ --depth 1", 5),
        ("http://a.example/ --exclude /[ab]/", 5),
        ("http://a.example/ --include example/a/", 14),
        ("http://a.example/ --per-level 2", 7),
        ("http://a.example/ --max-pages 6", 6),
        ("http://a.example/ --scope any --max-pages-per-site 7", 8),
    ] {
        let visits = visits(arguments);
        assert_eq!(visits.len(), expected, "{arguments}: {visits:?}");
    }
    assert!((3..10).contains(&visits("http://a.example/ --max-words 150").len()));
}

#[test]
fn a_budget_of_time_ends_a_run_and_a_wider_depth_goes_on() {
    let (server, desk) = (Server::start(tree), Desk::new());
    desk.run(&format!("build --proxy {} http://a.example/ --delay 1 --max-time 2s", server.url));
    assert!(server.visits().len() <= 4);
    desk.ok("build --delay 0 --depth 1");
    assert_eq!(desk.status()["documents"], 5);
    desk.ok("build --depth 2");
    assert_eq!(desk.status()["documents"], 14);
}

#[test]
fn hosts_take_turns() {
    let server = Server::start(|request| {
        Reply::html(page(number(request), &(0..30).map(|n| format!("/{n}")).collect::<Vec<_>>()))
    });
    Desk::new().ok(&format!(
        "build --proxy {} --delay 0.2 --max-pages 15 http://a.example/ http://b.example/ http://c.example/",
        server.url
    ));
    for host in ["a.", "b.", "c."] {
        assert!(
            (3..=7).contains(&server.visits().iter().filter(|visit| visit.starts_with(host)).count()),
            "{:?}",
            server.visits()
        );
    }
}

#[test]
fn a_topic_comes_first_and_then_the_most_linked() {
    let server = Server::start(|request| match request.path.as_str() {
        "/" => Reply::html(page(0, &["/1", "/2", "/3", "/4", "/rowery"]) + "<a href=/5>Na rowerze przez Polskę</a>"),
        _ => Reply::html(page(number(request), &["/4"])),
    });
    Desk::new().ok(&format!("{} http://a.example/ --topic rower --max-pages 4", server.build()));
    assert_eq!(server.sorted_visits(), ["a.example/", "a.example/4", "a.example/5", "a.example/rowery"]);
}

#[test]
fn a_bilingual_site_spends_the_budget_on_its_polish_half() {
    let server = Server::start(|request| match request.path.as_str() {
        "/" => Reply::html(page(
            0,
            &(0..200).map(|n| format!("/{}/{}", if n < 100 { "x" } else { "y" }, own_word(n))).collect::<Vec<_>>(),
        )),
        path if path.starts_with("/x/") => Reply::html(format!("<p>{ENGLISH} Page {}.", own_word(number(request)))),
        _ => Reply::html(page(number(request), NO_LINKS)),
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example/ --max-pages 60", server.build()));
    assert!(desk.status()["documents"].as_u64().unwrap() >= 50, "{}", desk.status());
}

#[test]
fn one_page_under_many_addresses_counts_once() {
    let server = Server::start(|request| match request.path.as_str() {
        "/" => Reply::html(page(
            0,
            &[
                "/a",
                "/a?utm_source=x",
                "/a#dol",
                "HTTP://A.example:80/x/../a;jsessionid=AB12",
                "/0druk",
                "/b?id=1",
                "/b?id=2",
                "/Kot",
                "/kot",
                "/żółw",
                "/%c5%bc%c3%b3%c5%82w",
                "/x.jpg",
                "/x.js",
            ],
        )),
        "/a" => Reply::html(page(1, NO_LINKS)),
        "/0druk" => Reply::html(format!("<link rel=canonical href=/a>{}", page(1, NO_LINKS))),
        _ => Reply::html(page(number(request), NO_LINKS)),
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example/", server.build()));
    assert_eq!(
        server.sorted_visits().join(" ").replace("a.example", ""),
        "/ /%C5%BC%C3%B3%C5%82w /0druk /Kot /a /b?id=1 /b?id=2 /kot"
    );
    assert_eq!(desk.column(&format!("kwic {}", own_word(1)), "url"), ["http://a.example/a"]);
    assert_eq!(desk.status()["documents"], 7);
}

#[test]
fn frames_bases_and_real_refreshes_are_followed() {
    let server = Server::start(|request| match request.path.as_str() {
        "/" => Reply::html("<meta http-equiv=refresh content='0; URL=/frames'>"),
        "/frames" => Reply::html("<base href=/deep/><frameset><frame src=left><frame src=right></frameset>"),
        _ => Reply::html(format!(
            "<noscript><meta http-equiv=refresh content='0;url=/nojs'></noscript>{}",
            page(number(request), NO_LINKS)
        )),
    });
    Desk::new().ok(&format!("{} http://a.example/ --depth 0", server.build()));
    assert_eq!(
        server.sorted_visits(),
        ["a.example/", "a.example/deep/left", "a.example/deep/right", "a.example/frames"]
    );
}

#[test]
fn lists_sitemaps_and_feeds_give_start_pages() {
    let server = Server::start(|request| match request.path.as_str() {
        "/robots.txt" => Reply::status(404),
        "/index.xml" => Reply::of(
            "text/xml",
            "<?xml version='1.0'?><sitemapindex><sitemap><loc>http://a.example/map.xml.gz</loc></sitemap></sitemapindex>",
        ),
        "/map.xml.gz" => {
            let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            gzip.write_all(b"<urlset><url><loc>http://a.example/p?a=1&amp;b=2</loc></url></urlset>").unwrap();
            Reply::of("application/gzip", gzip.finish().unwrap())
        }
        "/rss" => Reply::of(
            "application/rss+xml",
            "<rss version='2.0'><channel><item><link>http://a.example/item</link></item></channel></rss>",
        ),
        "/atom" => Reply::of(
            "application/atom+xml",
            "<feed xmlns='http://www.w3.org/2005/Atom'><entry><link href='/entry'/></entry></feed>",
        ),
        _ => Reply::html(page(number(request), NO_LINKS)),
    });
    let desk = Desk::new();
    desk.write("seeds.txt", "\u{feff}# lista\r\nhttp://a.example/index.xml\r\n\r\nhttp://a.example/rss # kanał\r\nhttp://a.example/atom\r\nhttp://żółw.example/\r\n");
    desk.ok(&format!("{} --seeds seeds.txt", server.build()));
    let expected = [
        "http://a.example/entry",
        "http://a.example/item",
        "http://a.example/p?a=1&b=2",
        "http://xn--w-uga1v8h.example/",
    ];
    assert_eq!(desk.column("urls --state done", "url"), expected);
}

#[test]
fn traps_end_by_themselves() {
    let server = Server::start(|request| {
        let (path, last) =
            (request.path.as_str(), request.path.rsplit(['=', '/']).next().unwrap().parse::<u64>().unwrap_or(0));
        let trap = |link: String| Reply::html(page(1, &[link]) + &format!("<p>Dzień {last}: nie ma żadnych wydarzeń."));
        match path {
            "/" => Reply::html(page(0, &["/kalendarz?d=1", "/x/", "/s?token=1", "/petla/0", "/bez-konca/0"])),
            _ if path.starts_with("/kalendarz") => trap(format!("?d={}", last + 1)),
            _ if path.starts_with("/x/") => trap("x/".into()),
            _ if path.starts_with("/s?") => {
                trap(format!("?token={}", last.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1)))
            }
            _ if path.starts_with("/petla") => Reply::redirect(&format!("/petla/{}", 1 - last)),
            _ if path.starts_with("/bez-konca") => Reply::redirect(&format!("/bez-konca/{}", last + 1)),
            _ => Reply::status(404),
        }
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example/ --max-pages 1000", server.build()));
    let status = desk.status();
    assert!(server.visits().len() < 400 && status["queued"] == 0, "{status}");
    assert_eq!((&status["skipped"]["trap"], &status["failures"]["redirect-loop"]), (&3.into(), &2.into()), "{status}");
}

//! What a server sees of the crawler. Waits are checked only from below.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::server::{Reply, Server};
use crate::support::{Desk, NO_LINKS, own_word, page};

#[test]
fn robots_txt_is_obeyed_for_each_host_and_each_redirect_hop() {
    let server = Server::start(|request| match (request.host.as_str(), request.path.as_str()) {
        ("a.example", "/robots.txt") => {
            Reply::text("User-agent: *\nAllow: /\n\nUser-agent: FreqDict\nDisallow: /piwnica\n")
        }
        ("b.example", "/robots.txt") => Reply::redirect("/rules"),
        ("b.example", "/rules") => Reply::text("User-agent: *\nDisallow: /*.php$\n"),
        ("c.example", "/robots.txt") => Reply::status(503),
        (_, "/robots.txt") => Reply::status(403),
        (_, "/") => {
            Reply::html(page(0, &["/piwnica?x=1", "/strych", "/hop", "http://c.example/x", "http://d.example/x"]))
        }
        (_, "/hop") => Reply::redirect("http://b.example/tajne.php"),
        _ => Reply::html(page(request.path.len(), NO_LINKS)),
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example/ --scope any --contact ja@a.example", server.build()));
    assert_eq!(
        server.sorted_visits(),
        ["a.example/", "a.example/hop", "a.example/strych", "b.example/rules", "d.example/x"]
    );
    assert_eq!(
        ["piwnica?x=1", "tajne.php", "c.example/x"].map(|url| desk.fate(url)),
        ["robots", "robots", "robots-unavailable"]
    );
    assert_eq!(server.log()[0].path, "/robots.txt");
    assert!(
        server.log().iter().all(
            |request| request.headers.contains("user-agent: freqdict/") && request.headers.contains("ja@a.example")
        )
    );
}

#[test]
fn the_delay_is_kept_on_every_path_and_from_run_to_run() {
    let server = Server::start(|request| match (request.host.as_str(), request.path.as_str()) {
        ("a.example", "/robots.txt") => Reply::text("Sitemap: http://a.example/map.xml\n"),
        (_, "/robots.txt") => Reply::text("User-agent: *\nCrawl-delay: 0.5\n"),
        (_, "/map.xml") => {
            Reply::of("application/xml", "<urlset><url><loc>http://a.example/listed</loc></url></urlset>")
        }
        (_, "/") => Reply::html(page(0, &["/moved", "/flaky"])),
        (_, "/moved") => Reply::redirect("/here"),
        (_, "/flaky") if request.earlier == 0 => Reply::status(500),
        _ => Reply::html(page(request.path.len() + usize::from(request.host.as_bytes()[0]) * 100, NO_LINKS)),
    });
    let desk = Desk::new();
    desk.ok(&format!("build http://a.example/ http://b.example/ --proxy {} --delay 0.3 --max-pages 3", server.url));
    desk.ok("build");
    assert_eq!(["a.example/listed", "a.example/flaky", "b.example/here"].map(|url| desk.fate(url)), ["done"; 3]);
    for (host, delay) in [("a.example", 300), ("b.example", 500)] {
        assert!(
            server.gaps(host).iter().all(|&gap| gap >= Duration::from_millis(delay)),
            "{host}: {:?}",
            server.gaps(host)
        );
    }
}

#[test]
fn the_delay_is_a_second_unless_told_otherwise() {
    let server =
        Server::start(|request| if request.path == "/" { Reply::html(page(0, NO_LINKS)) } else { Reply::status(404) });
    Desk::new().ok(&format!("build {}", server.url));
    assert!(server.gaps("")[0] >= Duration::from_secs(1));
}

#[test]
fn retry_after_is_honoured() {
    let server = Server::start(|request| match request.path.as_str() {
        "/" if request.earlier == 0 => Reply::status(429).with("Retry-After: 2"),
        "/" => Reply::html(page(0, NO_LINKS)),
        _ => Reply::status(404),
    });
    Desk::new().ok(&format!("{} http://a.example/", server.build()));
    assert!(server.gaps("a.example")[2] >= Duration::from_secs(2));
}

#[test]
fn a_host_gets_one_request_at_a_time_and_a_slow_one_holds_up_no_other() {
    static IS_FAST_DONE: AtomicBool = AtomicBool::new(false);
    static IS_ANSWERING: AtomicBool = AtomicBool::new(false);
    let server = Server::start(|request| {
        let number: usize = request.path[1..].parse().unwrap_or(0);
        if request.host == "slow.example" {
            // It answers only once the other host has been crawled to its end.
            for _ in (0..2000).take_while(|_| !IS_FAST_DONE.load(Ordering::SeqCst)) {
                std::thread::sleep(Duration::from_millis(10));
            }
            return if IS_FAST_DONE.load(Ordering::SeqCst) {
                Reply::html(page(99, NO_LINKS))
            } else {
                Reply::status(400)
            };
        }
        let overlaps = IS_ANSWERING.swap(true, Ordering::SeqCst);
        std::thread::sleep(Duration::from_millis(20));
        IS_ANSWERING.store(false, Ordering::SeqCst);
        IS_FAST_DONE.fetch_or(number == 9, Ordering::SeqCst);
        if overlaps {
            Reply::status(400)
        } else {
            Reply::html(page(number, &(1..10).map(|n| format!("/{n}")).collect::<Vec<_>>()))
        }
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://slow.example/ http://fast.example/", server.build()));
    assert_eq!(desk.status()["documents"], 11);
    assert_eq!(server.visits().iter().filter(|visit| visit.starts_with("slow.example")).count(), 1);
}

#[test]
fn noindex_and_nofollow_are_obeyed_in_markup_and_in_headers() {
    let server = Server::start(|request| match request.path.as_str() {
        "/" => Reply::html(
            page(0, &["/meta", "/header", "/closed", "/other"]) + "<a rel='ugc nofollow' href=/never1>x</a>",
        ),
        "/meta" => Reply::html(format!("<meta name=robots content=noindex>{}", page(1, &["/followed"]))),
        "/header" => Reply::html(page(2, &["/never2"])).with("X-Robots-Tag: none"),
        "/closed" => Reply::html(format!("<meta name=freqdict content=NOFOLLOW>{}", page(3, &["/never3"]))),
        "/other" => Reply::html(page(4, NO_LINKS)).with("X-Robots-Tag: otherbot: noindex"),
        "/followed" => Reply::html(page(5, NO_LINKS)),
        _ => Reply::status(404),
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example/", server.build()));
    assert_eq!([1, 2, 3, 4, 5].map(|n| desk.count(&own_word(n))), [0, 0, 1, 1, 1]);
    assert!(!server.visits().iter().any(|visit| visit.contains("never")));
}

#[test]
fn a_public_site_cannot_lead_the_crawl_to_loopback() {
    let private = Server::start(|_| Reply::html(page(1, NO_LINKS)));
    let (link, by_name) = (format!("{}/link", private.url), private.url.replace("127.0.0.1", "localhost"));
    let server = Server::start(move |request| match request.path.as_str() {
        "/" => Reply::html(page(0, &[&link, "/hop"])),
        "/hop" => Reply::redirect(&format!("{by_name}/redirect")),
        _ => Reply::status(404),
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example/ --scope any", server.build()));
    assert_eq!([desk.fate("/link"), desk.fate("/redirect")], ["private-address"; 2]);
    assert!(private.log().is_empty() && server.log().iter().all(|request| request.host == "a.example"));
}

//! A crawl does what its user meant, and says so when it cannot.

use std::collections::BTreeSet;

use crate::server::{Reply, Server, closed_port};
use crate::support::{Desk, ENGLISH, NO_LINKS, own_word, page, prose};

/// `/0` links to `/1` and so on, up to `/pages - 1`.
fn star(pages: usize) -> Server {
    Server::start(move |request| match request.path[1..].parse::<usize>() {
        Ok(0) => Reply::html(page(1000 * request.host.len(), &Vec::from_iter((1..pages).map(|n| format!("/{n}"))))),
        Ok(number) => Reply::html(page(1000 * request.host.len() + number, NO_LINKS)),
        Err(_) => Reply::status(404),
    })
}

#[test]
fn a_start_address_that_fails_is_named_with_its_own_reason() {
    let server = Server::start(|request| match request.path.as_str() {
        "/robots.txt" => Reply::text("User-agent: *\nDisallow: /zakaz"),
        "/" | "/nowa" => Reply::html(page(request.path.len(), &["/martwy"])),
        "/zamek" => Reply::status(403),
        "/stara" => Reply::redirect("/brak"),
        _ => Reply::status(404),
    });
    let (desk, site, closed) = (Desk::new(), &server.url, closed_port());
    desk.ok(&format!("build --delay 0 {site}/"));
    for (start, reason) in [
        (format!("{site}/nie-ma"), "404"),
        (format!("{site}/zamek"), "403"),
        (format!("{site}/zakaz"), "robots.txt forbids"),
        (format!("{site}/stara"), "/brak: the server answered with an error: 404"),
        (format!("{closed}/"), "refused"),
    ] {
        let alone = desk.fails(1, &format!("build --delay 0 {start}"));
        let beside_another = desk.says(&format!("build --delay 0 {start} {site}/nowa"));
        for said in [alone, beside_another] {
            assert!(said.lines().any(|line| line.contains(&start) && line.contains(reason)), "{said}");
            assert!(!said.contains("/martwy"), "{said}");
        }
    }
}

#[test]
fn a_start_address_is_asked_again_through_its_redirects() {
    let server = Server::start(|request| match request.path.as_str() {
        "/" => Reply::redirect("/start"),
        "/start" => Reply::html(page(request.earlier, &[format!("/s{}", request.earlier)])),
        path => Reply::html(page(10 + path.len(), NO_LINKS)),
    });
    let desk = Desk::new();
    (0..2).for_each(|_| drop(desk.ok(&format!("{} a.example", server.build()))));
    assert_eq!((desk.count(&own_word(0)), desk.count(&own_word(1))), (0, 1));
    assert_eq!(server.visits().iter().filter(|visit| visit.starts_with("a.example/s")).count(), 4);
}

#[test]
fn a_new_language_brings_in_the_pages_that_were_left_out() {
    let server = Server::start(|request| match request.path.as_str() {
        _ if request.headers.contains("if-none-match") => Reply::status(304),
        "/" => Reply::html(page(0, &["/pl"])),
        "/pl" => Reply::html(page(1, &["/en"])),
        "/en" => Reply::html(format!("<p>{ENGLISH}")).with("ETag: \"1\""),
        _ => Reply::status(404),
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example/", server.build()));
    let said = desk.says(&format!("{} http://a.example/ --lang en", server.build()));
    assert!(said.contains("queued again: 1"), "{said}");
    assert_eq!(
        (desk.fate("/en").as_str(), &server.visits()[3..]),
        ("done", &["a.example/".into(), "a.example/en".into()][..])
    );
}

#[test]
fn the_demo_goes_only_when_there_are_words_in_its_place() {
    let (desk, server) = (Desk::new(), star(1));
    desk.ok("build --demo");
    let demo = desk.counts();
    desk.write("pusty.txt", "");
    for input in [format!("{}/nie-ma", server.url), closed_port(), "pusty.txt".into()] {
        desk.fails(1, &format!("build --delay 0 {input}"));
        assert_eq!(desk.counts(), demo);
    }
    desk.ok("check");
    assert!(desk.says(&format!("build --delay 0 {}/0", server.url)).contains("demo corpus has been replaced"));
    assert_eq!(desk.status()["documents"], 1);
}

#[test]
fn refreshes_under_a_budget_reach_every_old_page_before_any_new_one() {
    let (desk, server) = (Desk::new(), star(30));
    desk.ok(&format!("{} http://a.example/0 --max-pages 16", server.build()));
    desk.ok(&format!("{} http://bb.example/0 --max-pages 4", server.build()));
    let old = BTreeSet::from_iter(server.visits());
    for round in 0..2 {
        (0..4).for_each(|_| drop(desk.ok("build --older-than 0s --max-pages 5")));
        assert_eq!(BTreeSet::from_iter(server.visits().split_off(20 + 20 * round)), old);
    }
    desk.ok("build --older-than 0s --max-pages 22");
    assert_eq!(BTreeSet::from_iter(server.visits().split_off(60)).difference(&old).count(), 2);
}

#[test]
fn a_stored_limit_that_holds_a_crawl_back_is_named_and_can_be_lifted() {
    for limit in ["--depth 0", "--max-pages-per-site 1", "--per-level 0"] {
        let (desk, server) = (Desk::new(), star(4));
        assert!(!desk.says(&format!("{} http://a.example/0 {limit}", server.build())).contains("held back"));
        let said = desk.says(&format!("{} http://bb.example/0", server.build()));
        assert!(said.contains(&format!("held back by {limit}, which an earlier run stored: 3.")), "{said}");
        desk.ok(&format!("build {} none", limit.split(' ').next().unwrap()));
        assert_eq!(desk.status()["documents"], 8);
    }
}

#[test]
fn a_link_that_is_not_followed_is_listed_with_its_reason() {
    let server = Server::start(|_| {
        Reply::html(format!("{}<a rel=nofollow href=/reklama>x</a>", page(0, &["http://obca.example/a"])))
    });
    let desk = Desk::new();
    desk.ok(&format!("{} a.example/", server.build()));
    assert_eq!(desk.column("urls --state skipped", "reason"), ["nofollow", "out-of-scope"]);
    assert_eq!(desk.column("urls --state skipped", "referrer"), ["http://a.example/"; 2]);
}

#[test]
fn an_address_needs_no_scheme_unless_a_file_has_its_name() {
    let desk = Desk::new();
    desk.write("dane.pl/a.txt", prose(0));
    let plan = desk.ok("build --dry-run example.org/a 127.0.0.1:8000 localhost:81/b dane.pl/a.txt");
    assert!(plan.ends_with("a.txt\nhttp://example.org/a\nhttp://127.0.0.1:8000/\nhttp://localhost:81/b\n"), "{plan}");
    for missing in ["notatki.md", "dane.pl/b.txt", "2024", "teksty"] {
        assert!(desk.fails(1, &format!("build --dry-run {missing}")).contains("no such file"));
    }
}

#[test]
fn endless_sitemaps_end_with_or_without_a_budget() {
    for (budget, most) in [(" --max-pages 5", 110), ("", 310)] {
        let server = Server::start(|request| match request.path[1..].parse::<u64>() {
            Ok(n @ ..2000) => {
                let named = [2 * n, 2 * n + 1].map(|n| format!("<sitemap><loc>http://a.example/{n}</loc></sitemap>"));
                Reply::of("application/xml", format!("<sitemapindex>{}</sitemapindex>", named.concat()))
            }
            _ => Reply::html(page(0, NO_LINKS)),
        });
        Desk::new().ok(&format!("{} http://a.example/ http://a.example/1{budget}", server.build()));
        assert!((100..most).contains(&server.visits().len()), "{}", server.visits().len());
    }
}

#[test]
fn endless_near_copies_are_a_trap_whatever_their_names() {
    // Each page sorts before all earlier ones, and so takes their text over.
    let name = |number: usize| format!("/{}", own_word(9999 - number).replace('ż', "z"));
    let server = Server::start(move |request| match (0..1000).find(|&number| name(number) == request.path) {
        Some(number) => {
            let text = (0..4).map(prose).collect::<Vec<_>>().join(" ");
            Reply::html(format!("<a href={}>dalej</a><p>{text} {}.", name(number + 1), own_word(5000 + number)))
        }
        None => Reply::status(404),
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example{}", server.build(), name(0)));
    assert_eq!(desk.status()["skipped"]["trap"], 1);
    assert!(server.visits().len() < 110);
}

#[test]
fn pages_that_seem_to_need_their_scripts_are_counted() {
    let server = Server::start(|request| match request.path.as_str() {
        "/" => Reply::html(format!("<script src=/a.js></script>{}", page(0, &["/app", "/pusta"]))),
        "/app" => Reply::html("<div id=root>Ładowanie…</div><script type=module src=/a.js></script>"),
        _ => Reply::html("<p>Nic.</p><script type=application/ld+json>{}</script>"),
    });
    let said = Desk::new().says(&format!("{} http://a.example/", server.build()));
    assert!(said.contains("seem to need JavaScript to show their text: 1."), "{said}");
}

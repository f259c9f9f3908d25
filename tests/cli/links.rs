//! What links mean to search: anchors, PageRank and `link:`.

use crate::server::{Reply, Server};
use crate::support::{Desk, prose, text};

fn crawled() -> Desk {
    let server = Server::start(|request| {
        let page = |number, links: &str| {
            Reply::html(format!("<nav>{links}</nav><p>{}<p>Jest tu wspólny bóbr.", prose(number)))
        };
        match (request.host.as_str(), request.path.as_str()) {
            ("a.example", "/") => {
                page(0, "<a href=http://b.example/old>hodowla wydr</a> <a rel=nofollow href=http://c.example/>kuna</a>")
            }
            ("b.example", "/old") => Reply::redirect("/new"),
            ("b.example", "/new") => page(1, ""),
            ("c.example", "/") => page(2, "<a href=/1>a</a> <a href=/2>b</a> <a href=/3>c</a>"),
            ("c.example", path @ ("/1" | "/2" | "/3")) => {
                page(10 + path[1..].parse::<usize>().unwrap(), "<a href=/>start</a>")
            }
            _ => Reply::status(404),
        }
    });
    let desk = Desk::new();
    desk.ok(&format!("{} http://a.example/ http://c.example/ --scope any --dedup none", server.build()));
    desk
}

#[test]
fn a_followed_link_gives_its_words_and_its_vote_through_a_redirect() {
    let desk = crawled();
    assert_eq!(desk.column("search wydra", "url"), ["http://b.example/new"]);
    assert!(desk.rows("search kuna").is_empty());
    assert_eq!(desk.column("search link:http://b.example/old", "url"), ["http://a.example/"]);
    assert_eq!(desk.column("search bóbr --rank product -n 1", "url"), ["http://b.example/new"]);

    let urls = desk.rows("urls --state done");
    let rank = |site: &str| -> f64 {
        urls.iter().filter(|row| text(&row["url"]).contains(site)).map(|row| row["pagerank"].as_f64().unwrap()).sum()
    };
    assert!((rank("example") - 1.0).abs() < 1e-9 && (rank("b.example") - 1.85 * rank("a.example")).abs() < 1e-9);
    assert!((rank("c.example") - rank("a.example")).abs() < 1e-9, "neither nofollow nor its own links raise it");
    let best = desk.rows("search bóbr --rank linear").remove(0);
    assert!((best["score"].as_f64().unwrap() - (1000.0 * 6.0 * rank("b.example") + 1.0)).abs() < 1e-6);
}

#[test]
fn a_removed_page_is_not_found_and_lends_no_words() {
    let desk = crawled();
    assert_eq!(desk.rows("search bóbr").len(), 6);
    desk.ok("remove --source a.example");
    assert_eq!([desk.rows("search bóbr").len(), desk.rows("search wydra").len()], [5, 0]);
}

//! Builds that are killed, interrupted or run side by side.

use std::process::{Child, Stdio};
use std::time::Duration;

use crate::server::{Reply, Server};
use crate::support::{Desk, own_word, page, prose};

const PAGES: usize = 240;
const STARTS: &str = "http://a.example/0 http://b.example/0 http://c.example/0";

/// Three hosts whose pages share paragraphs, so that ownership moves as the crawl goes.
fn sites() -> Server {
    Server::start(|request| {
        let Ok(number) = request.path[1..].parse::<usize>() else { return Reply::status(404) };
        std::thread::sleep(Duration::from_millis(15));
        let links: Vec<String> = (1..=3).map(|step| format!("/{}", (3 * number + step) % PAGES)).collect();
        let own = usize::from(request.host.as_bytes()[0] - b'a') * PAGES + number;
        Reply::html(format!("{}<p>{}<p>Miłej lektury.", page(own, &links), prose(1000 + number % 7)))
    })
}

fn spawn(desk: &Desk, arguments: &str) -> Child {
    desk.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn twenty_kills_lose_and_double_nothing() {
    let (server, unbroken, desk) = (sites(), Desk::new(), Desk::new());
    let build = format!("{} {STARTS}", server.build());
    unbroken.ok(&build);
    let mut random = fastrand::Rng::with_seed(9);
    let mut killed = 0;
    for round in 0..20 {
        let (before, mut child) = (server.log().len(), spawn(&desk, &build));
        // Some kills fall before the first request, in the opening of the corpus and its index.
        let requests = if round % 4 == 0 { 0 } else { random.usize(1..40) };
        server.wait_for(before + requests, || child.try_wait().unwrap().is_some());
        std::thread::sleep(Duration::from_millis(random.u64(..40)));
        killed += usize::from(child.try_wait().unwrap().is_none());
        child.kill().unwrap();
        child.wait().unwrap();
        if round % 5 == 4 {
            desk.ok("check");
        }
    }
    assert_eq!(killed, 20, "the crawl ended before all the kills");
    desk.ok(&build);
    desk.ok("check");
    assert_eq!(desk.ok("top --all"), unbroken.ok("top --all"));
    let counts = desk.counts();
    assert!((0..3 * PAGES).all(|number| counts.get(&own_word(number)) == Some(&1)));
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_and_a_second_writer_is_turned_away() {
    let (server, desk) = (sites(), Desk::new());
    let mut child = spawn(&desk, &format!("build --proxy {} --delay 0.2 {STARTS}", server.url));
    server.wait_for(20, || false);
    assert!(desk.fails(1, "build").contains("another freqdict is writing"));
    assert!(desk.status()["documents"].as_u64() > Some(0), "readers work during a build");
    desk.ok("search lektury");
    desk.ok("kwic lektury");
    assert!(std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    desk.ok("build --delay 0");
    assert_eq!(desk.status()["documents"], 3 * PAGES);
    assert!(server.visits().len() <= 3 * PAGES + 12, "only the pages under way are fetched again");
}

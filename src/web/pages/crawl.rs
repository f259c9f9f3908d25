//! Starting and steering a crawl, and watching it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use maud::{Markup, html};

use super::addresses::navigation;
use super::frame::{Frame, Section, alert};
use super::parts::{address, field, notes, readable, select, stored_text, whole};
use crate::facade::{CrawlState, start_address};
use crate::figures::{UiLanguage, say};
use crate::web::App;
use crate::web::crawler::{Phase, State};
use crate::web::params::RequestParams;
use crate::web::reply::{Outcome, Problem, Reply};
use crate::web::wording::label;
use crate::{BuildOptions, Named, ReadOptions, Scope};

const LISTED: u32 = 8;
const HOUR: u64 = 3600;

pub fn crawl(app: &App, params: &RequestParams) -> Outcome {
    page(app, params, None)
}

/// The part of the page that the script asks for again and again.
pub fn progress(app: &App, params: &RequestParams) -> Outcome {
    Ok(Reply::html(live(params, &app.crawler.state(), &CrawlState::of(&app.dir, LISTED)?)?))
}

pub fn steer(app: &App, params: &RequestParams) -> Outcome {
    match obey(app, params) {
        Ok(()) => Ok(Reply::see("/crawl")),
        Err(problem) => page(app, params, Some(problem)),
    }
}

fn obey(app: &App, params: &RequestParams) -> Result<(), Problem> {
    match params.needed("do")? {
        "pause" => app.crawler.pause(),
        "resume" => app.crawler.resume(),
        "stop" => app.crawler.stop(),
        "refresh" => {
            let seconds = params.number::<u32>("every")?.filter(|&seconds| seconds > 0);
            app.crawler.refresh_every(seconds.map(|seconds| Duration::from_secs(seconds.into())));
        }
        action @ ("start" | "demo" | "continue" | "built-in") => app.crawler.start(options(app, params, action)?)?,
        other => return Err(Problem::bad(format!("{other:?} is no command"))),
    }
    Ok(())
}

fn options(app: &App, params: &RequestParams, action: &str) -> Result<BuildOptions, Problem> {
    let written = params.text("starts").filter(|_| action == "start").unwrap_or_default().split_whitespace();
    // What passes is an http or https address, which the library cannot take for a path.
    let starts = written.map(|start| start_address(start).map(|url| PathBuf::from(url.as_str())));
    let inputs: Vec<PathBuf> = starts.collect::<Result<_, _>>()?;
    let stored = CrawlState::of(&app.dir, 0)?;
    // With no inputs a new corpus would crawl the built-in list, which only its own button may ask for.
    if (action == "start" && inputs.is_empty()) || (action == "continue" && stored.starts.is_empty()) {
        return Err(Problem::bad("give at least one start page"));
    }
    let duration = |name, unit: f64| {
        let given = params.number::<f64>(name)?.map(|number| Duration::try_from_secs_f64(number * unit));
        given.transpose().map_err(|_| Problem::bad(format!("{name} needs a number from 0 up")))
    };
    let is_demo = action == "demo" || (action == "continue" && stored.is_demo);
    let languages = params.text("languages").filter(|_| !is_demo).unwrap_or_default().split([',', ' ']);
    Ok(BuildOptions {
        read: ReadOptions {
            inputs,
            delay: duration("delay", 1.0)?,
            contact: params.owned("contact"),
            ..ReadOptions::default()
        },
        languages: languages.filter(|code| !code.is_empty()).map(str::to_owned).collect(),
        demo: is_demo,
        scope: params.choice("scope", Scope::NAMES)?,
        max_pages: params.number("max_pages")?,
        max_words: params.number("max_words")?,
        max_time: duration("max_minutes", 60.0)?,
        max_pages_per_site: params.number("max_pages_per_site")?,
        depth: params.number("depth")?,
        ..BuildOptions::default()
    })
}

fn page(app: &App, params: &RequestParams, problem: Option<Problem>) -> Outcome {
    let (t, state, stored) = (params.ui_language, app.crawler.state(), CrawlState::of(&app.dir, LISTED)?);
    let (may_steer, is_busy) = (!app.guard.is_read_only, matches!(state.phase, Phase::Running | Phase::Paused));
    let (title, has_crawl) = (t.pick("Crawl", "Pobieranie"), !stored.starts.is_empty());
    let content = html! {
        h1 { (title) }
        (navigation(params))
        @if let Some(problem) = &problem { (alert(&problem.message, t)) }
        @if !may_steer {
            p.note { (t.pick("This server is read-only.", "Ten serwer służy tylko do odczytu.")) }
        } @else if !stored.has_documents && !is_busy {
            form.panel.welcome method="post" action="/crawl" {
                h2 { (t.pick("The corpus is empty", "Korpus jest pusty")) }
                p { (t.pick("Try freqdict on four small sample sites, which need no network, or give your own start pages below.", "Wypróbuj freqdict na czterech małych przykładowych witrynach, które nie wymagają sieci, albo podaj niżej własne strony startowe.")) }
                button name="do" value="demo" { (label("demo", t)) }
            }
        }
        @if may_steer && is_busy {
            form.row method="post" action="/crawl" {
                @if state.phase == Phase::Running { button name="do" value="pause" { (t.pick("Pause", "Wstrzymaj")) } }
                @else { button name="do" value="resume" { (t.pick("Resume", "Wznów")) } }
                button.quiet name="do" value="stop" { (t.pick("Stop", "Zatrzymaj")) }
            }
        }
        (live(params, &state, &stored)?)
        @if may_steer && !is_busy { (form(params, has_crawl, !stored.has_documents || stored.is_demo)) }
        @if may_steer && has_crawl { (refreshing(t, &state)) }
    };
    let head = html! { @if state.phase == Phase::Running { noscript { meta http-equiv="refresh" content="3"; } } };
    let mut reply = Frame { head, ..Frame::new(params, Section::Crawl, title) }.around(content);
    reply.status = problem.map_or(reply.status, |problem| problem.status);
    Ok(reply)
}

fn clock(time: Duration) -> String {
    let seconds = time.as_secs();
    format!("{}:{:02}:{:02}", seconds / HOUR, seconds / 60 % 60, seconds % 60)
}

fn live(params: &RequestParams, state: &State, stored: &CrawlState) -> Result<Markup, Problem> {
    let (t, progress) = (params.ui_language, &state.progress);
    let CrawlState { visited, queued, .. } = stored;

    let phase = match state.phase {
        Phase::Idle => "",
        Phase::Running => t.pick("Crawling", "Trwa pobieranie"),
        Phase::Paused => t.pick("Paused", "Wstrzymane"),
        Phase::Stopped => t.pick("Stopped", "Zatrzymane"),
        Phase::Finished => t.pick("Finished", "Zakończone"),
        Phase::Failed => t.pick("Failed", "Nieudane"),
    };
    let figures = [
        (t.pick("Pages", "Strony"), whole(t, progress.pages)),
        (t.pick("Unchanged", "Bez zmian"), whole(t, progress.unchanged)),
        (t.pick("Words", "Słowa"), whole(t, progress.words)),
        (t.pick("To visit", "W kolejce"), whole(t, progress.queued)),
        (t.pick("Time", "Czas"), clock(progress.elapsed)),
    ];
    Ok(html! {
        div #progress data-phase=(format!("{:?}", state.phase).to_lowercase()) {
            @if state.phase != Phase::Idle {
                h2.phase { (phase) }
                dl.figures { @for (name, figure) in figures { div { dt { (name) } dd { (figure) } } } }
                @match state.phase {
                    Phase::Failed => { @if let Some(failure) = &state.failure { (alert(failure, t)) } },
                    Phase::Finished => { (notes(&state.messages)) p { a href="/" { (t.pick("Open the dictionary →", "Otwórz słownik →")) } } },
                    _ => {},
                }
            }
            div.columns {
                @if !visited.is_empty() { section {
                    h2 { a href="/urls?state=done" { (t.pick("Read last", "Ostatnio odczytane")) } }
                    ul.front { @for url in visited { li { a href=(stored_text(url)) { (readable(url)) } } } }
                } }
                @if !queued.is_empty() { section {
                    h2 { a href="/urls?state=queued" { (t.pick("Still to visit", "Do odwiedzenia")) } }
                    ul.front { @for url in queued { li { (address(url)) } } }
                } }
            }
        }
    })
}

fn form(params: &RequestParams, has_crawl: bool, is_new: bool) -> Markup {
    let t = params.ui_language;
    let scopes = [
        ("", t.pick("as before, or their sites", "jak dotąd albo ich witryny")),
        ("site", t.pick("their sites", "ich witryny")),
        ("path", t.pick("their folders", "ich katalogi")),
        ("any", t.pick("anywhere", "cała sieć")),
    ];
    html! {
        form.panel #start method="post" action="/crawl" {
            h2 { (t.pick("A new crawl", "Nowe pobieranie")) }
            label {
                span { (t.pick("Start pages, one a line", "Strony startowe, po jednej w wierszu")) }
                textarea name="starts" rows="3" placeholder="https://example.org/" spellcheck="false" { (params.text("starts").unwrap_or_default()) }
            }
            div.fields {
                (field(params, t.pick("Languages", "Języki"), "languages", "text", "pl"))
                (select(params, t.pick("Stay within", "Zasięg"), "scope", scopes))
                label {
                    span { (t.pick("Most pages", "Najwięcej stron")) }
                    input name="max_pages" inputmode="numeric" value=[if params.text("do").is_some() { params.text("max_pages") } else { Some("2000") }];
                }
                (field(params, t.pick("Most pages of a site", "Najwięcej stron witryny"), "max_pages_per_site", "numeric", ""))
                (field(params, t.pick("Most words", "Najwięcej słów"), "max_words", "numeric", ""))
                (field(params, t.pick("Most minutes", "Najwięcej minut"), "max_minutes", "decimal", ""))
                (field(params, t.pick("Depth of links", "Głębokość odsyłaczy"), "depth", "numeric", ""))
                (field(params, label("delay", t), "delay", "decimal", "1"))
                (field(params, t.pick("Contact for site owners", "Kontakt dla właścicieli"), "contact", "email", ""))
            }
            div.row {
                button name="do" value="start" { (t.pick("Start", "Rozpocznij")) }
                @if has_crawl { button.quiet name="do" value="continue" { (t.pick("Go on with the queue", "Dokończ kolejkę")) } }
                @if is_new {
                    button.quiet name="do" value="built-in" { (t.pick("Use the built-in start list", "Użyj wbudowanej listy")) }
                    button.quiet name="do" value="demo" { (t.pick("Use the demo", "Użyj przykładu")) }
                }
            }
        }
    }
}

fn refreshing(t: UiLanguage, state: &State) -> Markup {
    let intervals = [
        (0, t.pick("never", "nigdy")),
        (HOUR, t.pick("every hour", "co godzinę")),
        (24 * HOUR, t.pick("every day", "codziennie")),
        (7 * 24 * HOUR, t.pick("every week", "co tydzień")),
    ];
    let chosen = state.refresh_every.unwrap_or_default().as_secs();
    html! {
        form.panel.row method="post" action="/crawl" {
            label.check {
                (t.pick("While this server runs, visit the pages again", "Póki serwer działa, odwiedzaj strony ponownie"))
                select name="every" { @for (seconds, name) in intervals { option value=(seconds) selected[seconds == chosen] { (name) } } }
            }
            button.quiet name="do" value="refresh" { (t.pick("Set", "Ustaw")) }
            @if let Some(at) = state.next_refresh {
                @let wait = clock(at.saturating_duration_since(Instant::now()));
                span.faint { (say!(t, "Next in {wait}", "Następne za {wait}")) }
            }
        }
    }
}

//! Words the facts of a message for someone who has no terminal: a setting goes by its label on a page, and by its
//! parameter in the API.

use crate::error::{Advice, Message, OptionName};
use crate::figures::UiLanguage;

/// The label of the form's field for `setting`, or its bare name if no message can send a reader to such a field.
pub fn label(setting: &'static str, t: UiLanguage) -> &'static str {
    match setting {
        "match" => t.pick("Regular expression", "Wyrażenie regularne"),
        "up_to_coverage" => t.pick("Up to coverage, %", "Do pokrycia, %"),
        "columns" => t.pick("Columns, if unclear", "Kolumny, gdy niejasne"),
        "pos" => t.pick("Part of speech", "Część mowy"),
        "source" => t.pick("Source", "Źródło"),
        "delay" => t.pick("Seconds between requests", "Sekundy między żądaniami"),
        "demo" => t.pick("Crawl the demo", "Pobierz przykład"),
        _ => setting,
    }
}

pub fn for_page(message: &Message, t: UiLanguage) -> String {
    word(message, &|OptionName(name)| format!("“{}”", label(name, t)))
}

pub fn for_api(message: &Message) -> String {
    word(message, &|OptionName(name)| name.to_owned())
}

fn word(message: &Message, name: &dyn Fn(OptionName) -> String) -> String {
    let setting = message.setting.map(|setting| name(setting) + " ").unwrap_or_default();
    let advice = message.advice.and_then(|advice| remedy(advice, name)).map(|remedy| format!("; {remedy}"));
    format!("{setting}{}{}", message.cause, advice.unwrap_or_default())
}

/// Returns `None` for advice that cannot be followed from a browser.
fn remedy(advice: Advice, name: &dyn Fn(OptionName) -> String) -> Option<String> {
    Some(match advice {
        Advice::See(setting) => format!("see {}", name(setting)),
        Advice::NameColumns { word, count } => {
            format!("to choose, give {word},{count} as {}", name(OptionName("columns")))
        }
        Advice::NameEncoding => "save it again as UTF-8".into(),
        Advice::GiveInputs => "give start pages of your own".into(),
        Advice::BuildCorpus => "start a crawl to make one".into(),
        Advice::TryDemo => "check the addresses and the network".into(),
        Advice::SeeStatus | Advice::ListAddresses => "the list of addresses shows what became of each".into(),
        Advice::UseConcordance => "the concordance shows a phrase".into(),
        // Nothing but a command mends a damaged corpus, so the reader has to pass this on.
        Advice::MendText | Advice::RebuildIndex => format!("whoever runs this server can put it right: {advice}"),
        _ => return None,
    })
}

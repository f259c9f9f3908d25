//! The flags of the commands that search.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use freqdict::{Named, Rank, Weights};

use super::{Language, Output, choice};

#[derive(Args)]
pub struct Search {
    /// Words, in any of their forms. In quotes for the shell, also: "a phrase" =form OR AND +must -not ( )
    /// prefix* *suffix site: lang: title: image: url: filetype: link: after: before:
    #[arg(required = true)]
    pub query: Vec<String>,
    /// How many documents
    #[arg(short, default_value_t = 10)]
    pub n: usize,
    /// Pass over the first N
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub offset: usize,
    /// Any of the words will do
    #[arg(long)]
    pub any: bool,
    /// The order of the hits
    #[arg(long, default_value = "relevance", value_parser = choice(Rank::NAMES))]
    pub rank: Rank,
    /// What each part is worth [default: text=1,title=3,headings=1,address=1,anchors=1.5,pagerank=0.2]
    #[arg(long, value_name = "NAME=N,...", value_parser = weights)]
    pub weights: Option<Weights>,
    /// Show the parts of each score
    #[arg(long)]
    pub explain: bool,
    /// Also find synonyms or translations: lines of words with commas between, or a LibreOffice thesaurus
    #[arg(long, value_name = "FILE")]
    pub synonyms: Option<PathBuf>,
    #[command(flatten)]
    pub peers: Peers,
    #[command(flatten)]
    pub language: Language,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Peers {
    /// Also ask this freqdict server, YaCy peer or OpenSearch engine; may be repeated
    #[arg(long, value_name = "URL")]
    pub peer: Vec<String>,
    /// Seconds that a peer may take
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = super::building::time)]
    pub peer_timeout: Duration,
}

#[derive(Args)]
pub struct Suggest {
    /// The start of a word, or words and then a space
    #[arg(required = true)]
    pub text: Vec<String>,
    /// How many suggestions
    #[arg(short, default_value_t = 10)]
    pub n: usize,
    #[command(flatten)]
    pub language: Language,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Similar {
    /// A document's address, path or id
    pub url: String,
    /// How many documents
    #[arg(short, default_value_t = 10)]
    pub n: usize,
    #[command(flatten)]
    pub output: Output,
}

fn weights(written: &str) -> Result<Weights, String> {
    let mut weights = Weights::default();
    for part in written.split(',') {
        let (name, number) = part.split_once('=').unwrap_or((part, ""));
        *match name.trim() {
            "text" => &mut weights.text,
            "title" => &mut weights.title,
            "headings" => &mut weights.headings,
            "address" => &mut weights.address,
            "anchors" => &mut weights.anchors,
            "pagerank" => &mut weights.pagerank,
            other => return Err(format!("{other:?} is none of text, title, headings, address, anchors and pagerank")),
        } = number.trim().parse().map_err(|_| format!("write {name} with a number, as in {name}=2.5"))?;
    }
    Ok(weights)
}

//! The flags of the commands that set parts of a corpus side by side.

use std::path::PathBuf;

use clap::Args;
use freqdict::{Keyness, Named, TrendOrder};

use super::dictionary::Entries;
use super::{Table, choice};

#[derive(Args)]
pub struct Fields {
    /// List this field's values
    pub name: Option<String>,
    /// Set fields from a table (CSV, TSV, XLSX, JSON Lines) that has a column id, url or file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["name", "out", "where"])]
    pub from: Option<PathBuf>,
    /// That table's encoding [default: detected]
    #[arg(long, value_name = "E", requires = "from")]
    pub encoding: Option<String>,
    #[command(flatten)]
    pub table: Table,
}

#[derive(Args)]
pub struct Keywords {
    /// Set them against this part of the corpus [default: the rest, or with no --where, the built-in general list]
    #[arg(long, value_name = "CONDITION", group = "reference")]
    pub against: Vec<String>,
    /// Against another corpus
    #[arg(long, value_name = "DIR", group = "reference")]
    pub against_corpus: Option<PathBuf>,
    /// Against a list of counts or rates
    #[arg(long, value_name = "LIST", group = "reference")]
    pub against_list: Option<PathBuf>,
    /// The order; score is simple maths
    #[arg(long, default_value = "score", value_parser = choice(Keyness::NAMES))]
    pub sort: Keyness,
    /// How many keywords [default: 60, but all with --out]
    #[arg(short)]
    pub n: Option<usize>,
    /// Every keyword
    #[arg(long, conflicts_with = "n")]
    pub all: bool,
    #[command(flatten)]
    pub table: Table,
    #[command(flatten)]
    pub entries: Entries,
}

#[derive(Args)]
pub struct Trends {
    /// The periods: year, month, or any field of numbers
    #[arg(long, value_name = "FIELD", default_value = "year")]
    pub by: String,
    /// The words that fall, and not those that rise
    #[arg(long)]
    pub falling: bool,
    /// The order; first_seen puts the newest words first
    #[arg(long, default_value = "slope", value_parser = choice(TrendOrder::NAMES))]
    pub sort: TrendOrder,
    /// How many words [default: 30, but all with --out]
    #[arg(short)]
    pub n: Option<usize>,
    /// Every word that rises or falls; with --falling, every one that falls
    #[arg(long)]
    pub all: bool,
    /// Draw the first six as a chart, in SVG
    #[arg(long, value_name = "FILE")]
    pub figure: Option<PathBuf>,
    #[command(flatten)]
    pub table: Table,
    #[command(flatten)]
    pub entries: Entries,
}

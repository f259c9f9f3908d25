//! All that writes a corpus: crawling, reading files, merging and upkeep. Training a pack reads files in the same way.

pub mod build;
pub mod crawl;
pub mod fields;
pub mod input;
pub mod merge;
pub mod training;
pub mod upkeep;

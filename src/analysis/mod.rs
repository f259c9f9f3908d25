//! All that reads a corpus and gives rows: dictionaries, concordances, sketches, searches and comparisons.

pub mod compare;
pub mod concordance;
pub mod coverage;
pub mod dictionary;
pub mod languages;
pub mod matrix;
pub mod query;
pub mod search;
pub mod sketch;
pub mod statistics;
pub mod status;
pub mod trends;

//! The pages. Maud escapes all text, and only `parts::address` links to anything outside.

mod addresses;
mod compare;
mod crawl;
mod dictionary;
mod frame;
mod lines;
mod paradigm;
mod parts;
mod reasons;
mod search;
mod text;
mod word;

pub use addresses::{sites, urls};
pub use compare::{compare, report_style};
pub use crawl::{crawl, progress, steer};
pub use dictionary::dictionary;
pub use frame::problem;
pub use lines::kwic;
pub use parts::is_web_address;
pub use search::{queries, search, similar};
pub use text::text;
pub use word::word;

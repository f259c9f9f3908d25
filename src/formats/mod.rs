//! Turns the bytes of a file or a page into a document or a word list.

pub mod extract;
pub mod lists;
pub mod pack;

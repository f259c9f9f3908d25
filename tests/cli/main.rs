//! The binary, as users run it. One test program, so that Polars is linked once.

mod books;
mod client;
mod compare;
mod counting;
mod crash;
mod demo;
mod dictionary;
mod exports;
mod faults;
mod formats;
mod inputs;
mod links;
mod measures;
mod merging;
mod office;
mod pdf;
mod politeness;
mod revisits;
mod rows;
mod search;
mod selection;
mod server;
mod support;
mod upkeep;
mod web;
mod web_archives;

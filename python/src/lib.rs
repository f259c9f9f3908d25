//! The native half of the Python module. It holds the command line, so a method and its command cannot disagree, and the
//! wheel has one copy of the code.

mod arrow;
mod call;
#[path = "../../src/cli/mod.rs"]
mod cli;
mod rows;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::call::run;
    #[pymodule_export]
    use crate::rows::Rows;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `freqdict` command, and returns its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| crate::cli::main(arguments))
    }

    #[pyfunction]
    fn tag(py: Python<'_>, text: &str) -> Rows {
        let mut rows = Rows::with_columns(&["form", "lemma", "tag", "pos"].map(String::from));
        py.detach(|| freqdict::binding::tag_polish(text).iter().for_each(|word| rows.push(serde_json::json!(word))));
        rows
    }

    #[pyfunction]
    fn alphabetical_order(py: Python<'_>, words: Vec<String>, lang: &str) -> PyResult<Vec<u32>> {
        py.detach(|| freqdict::binding::alphabetical_order(&words, lang))
            .map_err(|error| crate::call::exception(py, &error.into()))
    }
}

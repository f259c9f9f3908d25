//! The native half of the Python module. It answers the library's requests, and also runs the command line for the wheel's
//! `freqdict`.

mod arrow;
mod call;
mod corpus;
mod rows;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use freqdict::binding;
    use pyo3::prelude::*;

    use crate::call::exception;
    #[pymodule_export]
    use crate::call::forget_threads;
    #[pymodule_export]
    use crate::corpus::Corpus;
    #[pymodule_export]
    use crate::rows::Rows;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `freqdict` command, and returns its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| freqdict::cli::main(arguments))
    }

    /// The rows have only these `columns`.
    #[pyfunction]
    fn tag(
        py: Python<'_>,
        texts: Vec<String>,
        lang: Option<String>,
        pack: Option<PathBuf>,
        only_words: bool,
        columns: Vec<String>,
    ) -> PyResult<Rows> {
        let tagged = crate::call::run(py, false, None, move |_| {
            binding::tag(&texts, lang.as_deref(), pack.as_deref(), only_words)
        })?;
        Ok(Rows::with_only(columns, tagged))
    }

    #[pyfunction]
    fn language_code(py: Python<'_>, lang: &str) -> PyResult<String> {
        binding::language_code(lang).map_err(|error| exception(py, &error))
    }

    /// The name and the language of each built-in list.
    #[pyfunction]
    fn built_in_lists() -> Vec<(&'static str, &'static str)> {
        freqdict::built_in_lists().iter().map(|list| (list.name, list.lang)).collect()
    }

    #[pyfunction]
    fn list_shares(py: Python<'_>, name: String, lang: String) -> PyResult<Vec<(String, f64)>> {
        crate::call::run(py, false, None, move |_| binding::list_shares(&name, &lang))
    }

    #[pyfunction]
    fn alphabetical_order(py: Python<'_>, words: Vec<String>, lang: String) -> PyResult<Vec<u32>> {
        crate::call::run(py, false, None, move |_| binding::alphabetical_order(&words, &lang))
    }
}

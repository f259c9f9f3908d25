//! A command's rows, kept by column until Python asks for them.

use itertools::Itertools;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use serde_json::Value;

#[pyclass(frozen, module = "freqdict._native")]
#[derive(Default)]
pub struct Rows {
    columns: Vec<Column>,
    length: usize,
}

pub struct Column {
    pub name: String,
    pub values: Vec<Value>,
}

impl Rows {
    pub fn with_columns(names: &[String]) -> Self {
        let names = names.iter().filter(|name| !name.is_empty()).unique();
        Self { columns: names.map(|name| Column { name: name.clone(), values: Vec::new() }).collect(), length: 0 }
    }

    /// A field that no earlier row had becomes a further column.
    pub fn push(&mut self, row: Value) {
        let Value::Object(mut fields) = row else { return };
        for column in &mut self.columns {
            column.values.push(fields.remove(&column.name).unwrap_or_default());
        }
        for (name, value) in fields {
            let values = std::iter::repeat_n(Value::Null, self.length).chain([value]).collect();
            self.columns.push(Column { name, values });
        }
        self.length += 1;
    }
}

#[pymethods]
impl Rows {
    fn __len__(&self) -> usize {
        self.length
    }

    fn names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    /// The rows from `start` to before `end`, as a JSON list of columns.
    fn json(&self, start: usize, end: usize) -> String {
        let range = start.min(end).min(self.length)..end.min(self.length);
        serde_json::json!(Vec::from_iter(self.columns.iter().map(|column| &column.values[range.clone()]))).to_string()
    }

    fn arrow_stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let stream = py.detach(|| crate::arrow::stream(&self.columns, self.length));
        PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
    }
}

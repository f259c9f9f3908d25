//! Columns of JSON values as an Arrow stream, which Polars, pandas and DuckDB all take.

use itertools::Itertools;
use polars_arrow::array::{Array, BooleanArray, Float64Array, Int64Array, ListArray, StructArray, Utf8Array};
use polars_arrow::bitmap::Bitmap;
use polars_arrow::datatypes::{ArrowDataType, Field};
use polars_arrow::ffi::{ArrowArrayStream, export_iterator};
use polars_arrow::offset::Offsets;
use serde_json::Value;

use crate::rows::Column;

pub fn stream(columns: &[Column], length: usize) -> ArrowArrayStream {
    let arrays = columns.iter().map(|column| (column.name.as_str(), array(&Vec::from_iter(&column.values))));
    let batch = structure(arrays, length, None);
    let field = Field::new("".into(), batch.dtype().clone(), false);
    export_iterator(Box::new(std::iter::once(Ok(batch))), field)
}

/// The type follows from the values. A column that has none is one of strings, as most of those that may be empty are.
fn array(values: &[&Value]) -> Box<dyn Array> {
    let cells = || values.iter();
    let validity = || Some(Bitmap::from_iter(cells().map(|value| !value.is_null())));
    match cells().find(|value| !value.is_null()) {
        Some(Value::Bool(_)) => BooleanArray::from_iter(cells().map(|value| value.as_bool())).boxed(),
        Some(Value::Number(_)) if cells().all(|value| value.is_null() || value.is_i64()) => {
            Int64Array::from_iter(cells().map(|value| value.as_i64())).boxed()
        }
        Some(Value::Number(_)) => Float64Array::from_iter(cells().map(|value| value.as_f64())).boxed(),
        Some(Value::Array(_)) => {
            let lists = || cells().map(|value| value.as_array().map_or(&[][..], Vec::as_slice));
            let offsets = Offsets::try_from_lengths(lists().map(<[Value]>::len)).expect("the items are in memory");
            let items = array(&Vec::from_iter(lists().flatten()));
            let dtype = ListArray::<i64>::default_datatype(items.dtype().clone());
            ListArray::<i64>::new(dtype, offsets.into(), items, validity()).boxed()
        }
        // Some readers refuse a structure that has no fields.
        Some(Value::Object(_)) if cells().filter_map(|value| value.as_object()).any(|fields| !fields.is_empty()) => {
            let names = cells().filter_map(|value| value.as_object()).flat_map(|fields| fields.keys()).unique();
            let field = |name| array(&Vec::from_iter(cells().map(|value| &value[name])));
            structure(names.map(|name| (name.as_str(), field(name))), values.len(), validity())
        }
        _ => Utf8Array::<i64>::from_iter(cells().map(|value| value.as_str())).boxed(),
    }
}

fn structure<'a>(
    arrays: impl Iterator<Item = (&'a str, Box<dyn Array>)>,
    length: usize,
    validity: Option<Bitmap>,
) -> Box<dyn Array> {
    let (fields, arrays) =
        arrays.map(|(name, array)| (Field::new(name.into(), array.dtype().clone(), true), array)).unzip();
    StructArray::new(ArrowDataType::Struct(fields), length, arrays, validity).boxed()
}

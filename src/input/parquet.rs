//! Parquet: a document in each row. It is read page by page, where Polars would hold a whole row group.

use std::panic::{AssertUnwindSafe, catch_unwind};

use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, FileReader, SerializedFileReader};
use parquet::record::reader::RowIter;
use parquet::record::{Field, Row};
use parquet::schema::types::Type;

use super::rows::FIELDS;
use super::walk::{Place, Step, Walk};
use crate::document::{Reason, Skip};

const ROWS_AT_ONCE: usize = 64;

/// The reader panics on some damage.
fn attempt<T>(read: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Skip> {
    let read = catch_unwind(AssertUnwindSafe(read)).map_err(|_| Reason::Damaged.because("its pages make no sense"))?;
    read.map_err(|error| {
        if error.to_string().contains("encrypt") { Reason::Encrypted.into() } else { Reason::Damaged.because(error) }
    })
}

impl Walk<'_> {
    pub fn parquet(&mut self, place: &Place, file: impl ChunkReader + 'static) -> Step {
        let (reader, text_field) = (attempt(|| SerializedFileReader::new(file))?, self.text_field());
        let schema = reader.metadata().file_metadata().schema();
        let plain = || schema.get_fields().iter().filter(|field| field.is_primitive());
        if plain().all(|field| field.name() != text_field) {
            return Err(self.lacks_text(plain().map(|field| field.name())).into());
        }
        let wanted =
            plain().filter(|field| field.name() == text_field || FIELDS.contains(&field.name())).cloned().collect();
        let mut rows = attempt(|| {
            let projection = Type::group_type_builder(schema.name()).with_fields(wanted).build()?;
            Ok(RowIter::from_file(Some(projection), &reader)?.with_batch_size(ROWS_AT_ONCE))
        })?;
        for number in 1.. {
            let Some(row) = attempt(|| rows.next().transpose())? else {
                return if number == 1 { Err(Reason::Empty.into()) } else { Ok(()) };
            };
            let text = match field(&row, text_field) {
                Some(text @ (Field::Str(_) | Field::Bytes(_))) => shown(text),
                _ => None,
            };
            let text = text.ok_or_else(|| Reason::BadRow.because(format_args!("its {text_field:?} is not a string")));
            self.record(place, number, text, FIELDS.map(|name| field(&row, name).and_then(shown)))?;
        }
        Ok(())
    }
}

fn field<'a>(row: &'a Row, name: &str) -> Option<&'a Field> {
    row.get_column_iter().find(|column| column.0 == name).map(|column| column.1)
}

fn shown(field: &Field) -> Option<String> {
    match field {
        Field::Null => None,
        Field::Str(text) => Some(text.clone()),
        Field::Bytes(bytes) => bytes.as_utf8().ok().map(str::to_owned),
        other => catch_unwind(AssertUnwindSafe(|| other.to_string())).ok(),
    }
}

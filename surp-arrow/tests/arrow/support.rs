use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::DataType;
use arrow_select::concat::concat_batches;
use surp::Encode;
use surp::file::{Config, SchemaWriter, Writer};
use surp_arrow::{Error, Table};
use tempfile::TempDir;

/// A path in a folder of its own.
pub struct Log(PathBuf, #[expect(dead_code, reason = "it is removed when dropped")] TempDir);

impl Log {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self(folder.path().join("log.surp"), folder)
    }

    pub fn of<T: Encode>(records: &[T]) -> Self {
        Self::new().append(records, Config::new())
    }

    pub fn append<T: Encode>(self, records: &[T], config: Config) -> Self {
        let mut writer = SchemaWriter::<_, T>::append(&self, config).unwrap();
        writer.write_slice(records).unwrap();
        writer.finish().unwrap();
        self
    }

    /// A self-describing file of records in the text notation, a block for each.
    pub fn of_text(records: &[&str]) -> Self {
        let log = Self::new();
        let mut writer = Writer::append(&log, Config::new().block_size(1)).unwrap();
        records.iter().for_each(|text| writer.write(&surp::text::parse(text).unwrap()).unwrap());
        writer.finish().unwrap();
        log
    }

    pub fn read(&self) -> RecordBatch {
        whole(&Table::open(self).unwrap())
    }
}

impl AsRef<Path> for Log {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

pub fn whole(table: &Table) -> RecordBatch {
    let batches = table.batches().collect::<Result<Vec<_>, _>>().unwrap();
    let batch = concat_batches(&table.schema(), &batches).unwrap();
    batch.columns().iter().for_each(|column| column.to_data().validate_full().unwrap());
    batch
}

pub fn failure(table: &Table) -> Error {
    table.batches().find_map(Result::err).unwrap()
}

/// The rows of a column as Arrow prints them, with `|` between them.
pub fn shown(batch: &RecordBatch, name: &str) -> String {
    let column = match batch[name].data_type() {
        // Arrow prints no zone that has a name.
        DataType::Timestamp(unit, Some(_)) => {
            arrow_cast::cast(&batch[name], &DataType::Timestamp(*unit, None)).unwrap()
        }
        _ => batch[name].clone(),
    };
    let formatter = ArrayFormatter::try_new(&column, &FormatOptions::new().with_null("-")).unwrap();
    Vec::from_iter((0..column.len()).map(|row| formatter.value(row).to_string())).join("|")
}

pub fn names(batch: &RecordBatch) -> Vec<&str> {
    batch.schema_ref().fields().iter().map(|field| field.name().as_str()).collect()
}

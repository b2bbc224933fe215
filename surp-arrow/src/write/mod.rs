//! Writes record batches as a schema-mode file.

mod describe;
mod lower;
mod scalars;

use std::fmt;
use std::io::Write;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StructArray};
use surp::arrays::Codec;
use surp::file::{Compression, Config, Encoder};
use surp::schema::Kind;
use surp::{ErrorKind, Options, Schema};

use self::describe::describe;
use self::lower::lower;
use crate::{Error, Result};

/// About how many bytes a block holds, as in the files that Rust types write.
const BLOCK_BYTES: usize = 128 << 10;

/// Keeps what a block of constant columns decodes to within a reader's default limit.
const MAX_BLOCK_CELLS: usize = 1 << 20;

/// Writes record batches as a schema-mode file.
///
/// ```
/// use std::sync::Arc;
/// use arrow_array::{RecordBatch, UInt16Array};
/// use surp::file::{Compression, Config, Reader};
///
/// let batch = RecordBatch::try_from_iter([("code", Arc::new(UInt16Array::from(vec![404])) as _)])?;
/// let schema = surp_arrow::Writer::describe(&batch.schema())?;
/// let mut writer = surp_arrow::Writer::new(Vec::new(), &schema, Compression::None)?;
/// writer.write(&batch)?;
/// let file = writer.finish()?;
///
/// #[derive(surp::Decode)]
/// struct Request {
///     code: u16,
/// }
///
/// let mut requests = Reader::new(&file[..], Config::new()).decode::<Request>();
/// assert_eq!(requests.next().unwrap()?.code, 404);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Writer<W> {
    /// `None` after it has failed.
    out: Option<W>,
    encoder: Encoder,
    schema: Schema,
    options: Options,
    records: u64,
    /// How many rows the next block is expected to hold.
    block_rows: usize,
}

impl Writer<()> {
    /// The schema of a struct `Row` with a field for each column, in order.
    ///
    /// A character that no name can hold becomes `_`.
    pub fn describe(columns: &arrow_schema::Schema) -> Result<Schema> {
        Ok(describe(columns.fields())?.parse()?)
    }
}

impl<W: Write> Writer<W> {
    /// Starts a file on `out`, whose records have this `schema`: that of a Rust type, or else one
    /// from [`describe`](Writer::describe). Columns are found by name, and cast to their fields.
    pub fn new(out: W, schema: &Schema, compression: Compression) -> Result<Self> {
        Ok(Self {
            out: Some(out),
            encoder: Encoder::new(Some(schema), Config::new().compression(compression))?,
            schema: schema.clone(),
            options: Options::new(),
            records: 0,
            block_rows: 256,
        })
    }

    /// Stores repeated text once, as [`Options::dedup`] does.
    #[must_use]
    pub fn dedup(self, enabled: bool) -> Self {
        Self { options: self.options.dedup(enabled), ..self }
    }

    /// Adds the rows of `batch`, in blocks of their own. After an error, some may have been written.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let is_record = matches!(
            self.schema.root().kind()?,
            Kind::Struct(_) | Kind::Tuple(_) | Kind::Packed(_) | Kind::Enum(_)
        );
        let records: ArrayRef = match batch.columns() {
            [only] if !is_record => only.clone(),
            _ => Arc::new(StructArray::from(batch.clone())),
        };
        let most_rows = (MAX_BLOCK_CELLS / batch.num_columns().max(1)).max(1);
        let mut done = 0;
        while done < records.len() {
            let rows = self.block_rows.min(most_rows).min(records.len() - done);
            let message = self.encode(records.slice(done, rows))?;
            self.block_rows =
                (rows.saturating_mul(BLOCK_BYTES) / message.len()).clamp(1, 8 * rows.max(32));
            if rows == 1 || message.len() <= 4 * BLOCK_BYTES {
                let parts = self.encoder.block(&message, rows)?;
                let mut out = self.out.take().ok_or_else(closed)?;
                parts.iter().try_for_each(|part| out.write_all(part))?;
                (self.out, self.records, done) =
                    (Some(out), self.records + rows as u64, done + rows);
            }
        }
        Ok(())
    }

    /// Writes the end mark, and gives the destination back.
    pub fn finish(self) -> Result<W> {
        let mut out = self.out.ok_or_else(closed)?;
        out.write_all(&self.encoder.finish())?;
        out.flush()?;
        Ok(out)
    }

    fn encode(&self, records: ArrayRef) -> Result<Vec<u8>> {
        let array = lower(&records, self.schema.root(), None, 0);
        let array = array.map_err(|error| error.in_records(self.records))?;
        Ok(Codec::new().options(self.options).schema(&self.schema).encode_list(&array)?)
    }
}

impl<W> fmt::Debug for Writer<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("records", &self.records).finish_non_exhaustive()
    }
}

fn closed() -> Error {
    Error::new(ErrorKind::Io, "an earlier write to this file failed")
}

//! Writes record batches as a schema-mode file.

mod known;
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

use self::lower::{Place, lower};
use crate::describe::describe;
use crate::dictionary::Dictionaries;
use crate::stored::Stored;
use crate::types::VALUE;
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
    config: Config,
    /// The schema that the caller gave, and the one that is stored. They differ only in dictionaries
    /// that need entries.
    given: Schema,
    schema: Schema,
    /// What the file keeps of the first batch, if the schema is the one that describes it.
    stored: Option<Stored>,
    options: Options,
    records: u64,
    /// How many rows the next block is expected to hold.
    block_rows: usize,
}

impl Writer<()> {
    /// The schema of a struct `Row` with a field for each column, in order.
    ///
    /// A file of this schema also keeps the Arrow schema, so its [`Table`](crate::Table) has the very
    /// types, dictionaries and metadata of the batches. Unions and repeated names are errors.
    pub fn describe(columns: &arrow_schema::Schema) -> Result<Schema> {
        describe(columns.fields(), Dictionaries::none())
    }
}

impl<W: Write> Writer<W> {
    /// Starts a file on `out`, whose records have this `schema`: that of a Rust type, or else one
    /// from [`describe`](Writer::describe). Columns are found by name, and cast to their fields.
    pub fn new(out: W, schema: &Schema, compression: Compression) -> Result<Self> {
        let config = Config::new().compression(compression);
        Ok(Self {
            out: Some(out),
            encoder: Encoder::new(Some(schema), config)?,
            config,
            given: schema.clone(),
            schema: schema.clone(),
            stored: None,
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
    ///
    /// The Arrow schema is taken from a batch, so write an empty one for a table with no rows.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        match &self.stored {
            _ if self.records == 0 => self.start(batch)?,
            Some(stored) => stored.check_next(batch)?,
            None => {}
        }
        let (records, place): (ArrayRef, _) = match batch.columns() {
            [only] if self.takes_one_column(batch)? => {
                (only.clone(), Place::ROOT.of(batch.schema_ref().field(0)))
            }
            _ => (Arc::new(StructArray::from(batch.clone())), Place::ROOT),
        };
        let most_rows = (MAX_BLOCK_CELLS / batch.num_columns().max(1)).max(1);
        let mut done = 0;
        while done < records.len() {
            let rows = self.block_rows.min(most_rows).min(records.len() - done);
            let message = self.encode(records.slice(done, rows), place)?;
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

    /// The encoder gives no bytes before its first block, so until then it can start afresh.
    fn start(&mut self, batch: &RecordBatch) -> Result<()> {
        if Writer::describe(batch.schema_ref()).is_ok_and(|own| own == self.given) {
            let stored = Stored::of(batch)?;
            let schema = describe(stored.schema.fields(), &stored.dictionaries)?;
            self.encoder =
                Encoder::with_metadata(Some(&schema), &Stored::encode(batch)?, self.config)?;
            (self.schema, self.stored) = (schema, Some(stored));
        } else if self.stored.take().is_some() {
            self.encoder = Encoder::new(Some(&self.given), self.config)?;
            self.schema = self.given.clone();
        }
        Ok(())
    }

    /// Whether the only column of `batch` holds whole records, and not a field of theirs.
    fn takes_one_column(&self, batch: &RecordBatch) -> Result<bool> {
        let (root, name) = (self.schema.root(), batch.schema_ref().field(0).name());
        Ok(match root.kind()? {
            _ if root.known().is_some() => true,
            Kind::Struct(fields) | Kind::Packed(fields) if name == VALUE => {
                fields.only_unnamed().is_some()
            }
            Kind::Enum(_) => name == VALUE,
            Kind::Struct(_) | Kind::Tuple(_) | Kind::Packed(_) => false,
            _ => true,
        })
    }

    fn encode(&self, records: ArrayRef, place: Place) -> Result<Vec<u8>> {
        let array = lower(&records, self.schema.root(), None, place);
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

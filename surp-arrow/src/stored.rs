//! The Arrow schema and the dictionaries of a table, which its file keeps in a metadata block.
//!
//! The block holds [`MARK`], and then a stream in Arrow's IPC format with one batch of no rows.

use arrow_array::{Array, RecordBatch, StructArray, make_array};
use arrow_data::ArrayData;
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{DataType, FieldRef, SchemaRef};
use surp::ErrorKind;

use crate::describe::describe;
use crate::dictionary::Dictionaries;
use crate::types::child_fields;
use crate::{Error, Result};

/// Tells this crate's metadata from that of other programs.
const MARK: &[u8] = b"arrow-ipc-stream";

/// How many rows an array in the block may have beyond one for each bit. Only nulls take no room.
const SPARE_ROWS: usize = 1 << 16;

pub(crate) struct Stored {
    pub(crate) schema: SchemaRef,
    /// With a child for each column.
    pub(crate) dictionaries: Dictionaries,
}

impl Stored {
    pub(crate) fn of(batch: &RecordBatch) -> Result<Self> {
        let dictionaries = Dictionaries::of(&StructArray::from(batch.clone()).into_data())?;
        Ok(Self { schema: batch.schema(), dictionaries })
    }

    /// How many fields there are, at any depth.
    pub(crate) fn field_count(&self) -> usize {
        self.count(&|_| true)
    }

    /// Whether the rows of two of the table's batches could be too many for the keys or the run
    /// ends of one array.
    pub(crate) fn has_narrow_indexes(&self) -> bool {
        let is_narrow = |index: &DataType| index.primitive_width() < Some(size_of::<i32>());
        0 < self.count(&|data_type| match data_type {
            DataType::Dictionary(keys, _) => is_narrow(keys),
            DataType::RunEndEncoded(ends, _) => is_narrow(ends.data_type()),
            _ => false,
        })
    }

    /// Refuses a later batch of the table if the file could not give it back.
    pub(crate) fn check_next(&self, batch: &RecordBatch) -> Result<()> {
        let (own, next) = (self.schema.fields(), batch.schema_ref().fields());
        if own != next {
            let message = "the batch has other columns than the first one had";
            let error = Error::new(ErrorKind::TypeMismatch, message);
            return Err(match own.iter().zip(next).find(|(own, next)| own != next) {
                Some((own, _)) => error.in_field(own.name()),
                None => error,
            });
        }
        own.iter().zip(batch.columns()).enumerate().try_for_each(|(index, (field, column))| {
            let checked = self.dictionaries.child(index).check_order(field, &column.to_data());
            checked.map_err(|error| error.in_field(field.name()))
        })
    }

    fn count(&self, matches: &dyn Fn(&DataType) -> bool) -> usize {
        fn within(fields: &[FieldRef], matches: &dyn Fn(&DataType) -> bool) -> usize {
            let types = fields.iter().map(|field| field.data_type());
            types.map(|it| usize::from(matches(it)) + within(&child_fields(it), matches)).sum()
        }
        within(self.schema.fields(), matches)
    }

    /// The content of the block for a table that starts with `batch`.
    pub(crate) fn encode(batch: &RecordBatch) -> Result<Vec<u8>> {
        let no_rows = without_rows(&StructArray::from(batch.clone()).into_data())?;
        let columns = no_rows.child_data().iter().cloned().map(make_array).collect();
        let options = arrow_array::RecordBatchOptions::new().with_row_count(Some(0));
        let mut stream = StreamWriter::try_new(MARK.to_vec(), batch.schema_ref())?;
        stream.write(&RecordBatch::try_new_with_options(batch.schema(), columns, &options)?)?;
        Ok(stream.into_inner()?)
    }

    /// `None` if another program wrote the block.
    pub(crate) fn decode(metadata: &[u8]) -> Result<Option<Self>> {
        let Some(stream) = metadata.strip_prefix(MARK) else { return Ok(None) };
        let decode = || {
            let mut stream = StreamReader::try_new(stream, None)?;
            // Arrow panics on some types that it can spell, such as a list of -1 items.
            describe(stream.schema().fields(), Dictionaries::none())?;
            let batch = stream.next().ok_or_else(|| Error::mismatch("a batch", "none"))??;
            let most_rows = metadata.len().saturating_mul(8) + SPARE_ROWS;
            if batch.columns().iter().any(|column| is_longer(&column.to_data(), most_rows)) {
                return Err(Error::new(ErrorKind::MemoryLimit, "a dictionary is too long"));
            }
            Self::of(&batch)
        };
        decode().map(Some).map_err(|error| {
            Error::new(ErrorKind::InvalidSchema, format_args!("in the Arrow schema, {error}"))
        })
    }
}

/// Nothing of `data` but its dictionaries. A slice of no rows would keep whole buffers.
fn without_rows(data: &ArrayData) -> Result<ArrayData> {
    let children = match data.data_type() {
        DataType::Dictionary(..) => vec![compact(&data.child_data()[0])],
        _ => data.child_data().iter().map(without_rows).collect::<Result<_>>()?,
    };
    Ok(ArrayData::new_empty(data.data_type()).into_builder().child_data(children).build()?)
}

/// The buffers of views may hold other text than their own, which must not reach the file.
fn compact(values: &ArrayData) -> ArrayData {
    match values.data_type() {
        DataType::Utf8View => arrow_array::StringViewArray::from(values.clone()).gc().into(),
        DataType::BinaryView => arrow_array::BinaryViewArray::from(values.clone()).gc().into(),
        _ => values.clone(),
    }
}

fn is_longer(data: &ArrayData, rows: usize) -> bool {
    data.len() > rows || data.child_data().iter().any(|child| is_longer(child, rows))
}

//! Pulls batches out of another library's stream.
//!
//! Polars gives a column of the type `Null` one unused buffer, which Arrow's C++ library allows and
//! its Rust library refuses. Such a column is imported as a struct of no fields, which is laid out
//! like that, and then gets its type back.

use std::ffi::{CStr, c_int};
use std::sync::Arc;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchOptions, StructArray};
use arrow_data::ArrayData;
use arrow_schema::DataType::{self, FixedSizeList, LargeList, List, Map, Null, Struct};
use arrow_schema::extension::EXTENSION_TYPE_NAME_KEY;
use arrow_schema::{ArrowError, Field, FieldRef, Fields, Schema, SchemaRef};

type Result<T> = std::result::Result<T, ArrowError>;

pub(super) struct Imported {
    stream: FFI_ArrowArrayStream,
    pub(super) schema: SchemaRef,
}

impl Imported {
    pub(super) fn new(mut stream: FFI_ArrowArrayStream) -> Result<Self> {
        let get_schema = stream.release().and(stream.get_schema()).ok_or_else(unusable)?;
        let mut schema = FFI_ArrowSchema::empty();
        // SAFETY: the callback is this stream's own, and the stream has not been released.
        let code = unsafe { get_schema(&mut stream, &mut schema) };
        check(&mut stream, code)?;
        match DataType::try_from(&schema)? {
            Struct(columns) => {
                schema
                    .children()
                    .try_for_each(|column| check_dictionaries(column, column.name()))?;
                Ok(Self {
                    stream,
                    schema: Schema::new_with_metadata(columns, schema.metadata()?).into(),
                })
            }
            other => {
                let message = format!("expected a table, found one column of {other}");
                Err(ArrowError::SchemaError(message))
            }
        }
    }

    pub(super) fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        let get_next = self.stream.get_next().ok_or_else(unusable)?;
        let mut array = FFI_ArrowArray::empty();
        // SAFETY: the callback is this stream's own, and only dropping releases the stream.
        let code = unsafe { get_next(&mut self.stream, &mut array) };
        check(&mut self.stream, code)?;
        if array.is_released() {
            return Ok(None);
        }
        let declared = Struct(self.schema.fields().clone());
        let laid_out = as_laid_out(&declared, &array);
        // SAFETY: by the protocol, a stream's arrays have its schema. `laid_out` differs from that
        // only where nothing but a validity buffer is read.
        let data = unsafe { from_ffi_and_data_type(array, laid_out) }?;
        let options = RecordBatchOptions::new().with_row_count(Some(data.len()));
        let columns = StructArray::from(as_declared(data, &declared)?).into_parts().1;
        RecordBatch::try_new_with_options(self.schema.clone(), columns, &options).map(Some)
    }
}

/// Arrow's Rust library has no place for the metadata of a dictionary's values.
fn check_dictionaries(schema: &FFI_ArrowSchema, column: Option<&str>) -> Result<()> {
    if let Some(values) = schema.dictionary()
        && values.metadata()?.contains_key(EXTENSION_TYPE_NAME_KEY)
    {
        let column = column.unwrap_or_default();
        let message = format!("{column:?} is a dictionary of an extension type; decode it first");
        return Err(ArrowError::SchemaError(message));
    }
    schema.children().chain(schema.dictionary()).try_for_each(|it| check_dictionaries(it, column))
}

fn unusable() -> ArrowError {
    ArrowError::CDataInterface("the stream has been released, or lacks a callback".into())
}

/// Takes what a callback of `stream` has just returned.
fn check(stream: &mut FFI_ArrowArrayStream, code: c_int) -> Result<()> {
    if code == 0 {
        return Ok(());
    }
    let get_last_error = stream.get_last_error().ok_or_else(unusable)?;
    // SAFETY: by the protocol, it gives null or a C string that lives until the next call.
    let cause = unsafe {
        let text = get_last_error(stream);
        (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().into_owned())
    };
    let cause = cause.unwrap_or_else(|| format!("error {code}"));
    Err(ArrowError::CDataInterface(format!("the table's source failed: {cause}")))
}

fn as_laid_out(declared: &DataType, array: &FFI_ArrowArray) -> DataType {
    let child = |(index, field): (usize, &FieldRef)| {
        let data_type = as_laid_out(field.data_type(), array.child(index));
        Arc::new(Field::clone(field).with_data_type(data_type))
    };
    match declared {
        Null if array.num_buffers() == 1 => Struct(Fields::empty()),
        Struct(fields) => Struct(fields.iter().enumerate().map(child).collect()),
        List(item) => List(child((0, item))),
        LargeList(item) => LargeList(child((0, item))),
        FixedSizeList(item, len) => FixedSizeList(child((0, item)), *len),
        Map(entry, is_sorted) => Map(child((0, entry)), *is_sorted),
        other => other.clone(),
    }
}

fn as_declared(data: ArrayData, declared: &DataType) -> Result<ArrayData> {
    let fields = match declared {
        _ if data.data_type() == declared => return Ok(data),
        Struct(fields) => fields,
        List(item) | LargeList(item) | FixedSizeList(item, _) | Map(item, _) => {
            std::slice::from_ref(item)
        }
        _ => return Ok(ArrayData::new_null(declared, data.len())),
    };
    let children = (data.child_data().iter().zip(fields))
        .map(|(child, field)| as_declared(child.clone(), field.data_type()))
        .collect::<Result<_>>()?;
    data.into_builder().data_type(declared.clone()).child_data(children).build()
}

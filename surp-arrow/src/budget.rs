//! Bounds the memory of nulls, which take room in Arrow and none in a file.

use arrow_array::{ArrayRef, new_null_array};
use arrow_schema::DataType;
use surp::ErrorKind;

use crate::{Error, Result};

/// How many bytes one batch's arrays may still take for rows that are not stored.
pub(crate) struct Budget(usize);

impl Budget {
    pub(crate) fn new() -> Self {
        Self(1 << 30)
    }

    pub(crate) fn spend_on(&mut self, data_type: &DataType, rows: usize) -> Result<()> {
        self.spend(null_size(data_type).saturating_mul(rows))
    }

    pub(crate) fn spend(&mut self, bytes: usize) -> Result<()> {
        let message = "the nulls of one batch would take more than 1 GiB; choose fewer columns";
        let left = self.0.checked_sub(bytes);
        self.0 = left.ok_or_else(|| Error::new(ErrorKind::MemoryLimit, message))?;
        Ok(())
    }

    pub(crate) fn nulls(&mut self, data_type: &DataType, rows: usize) -> Result<ArrayRef> {
        self.spend_on(data_type, rows).map(|()| new_null_array(data_type, rows))
    }
}

/// About how many bytes a null of this type takes.
pub(crate) fn null_size(data_type: &DataType) -> usize {
    match data_type {
        DataType::Struct(fields) => {
            fields.iter().map(|field| null_size(field.data_type())).fold(1, usize::saturating_add)
        }
        DataType::FixedSizeList(item, len) => {
            null_size(item.data_type()).saturating_mul(*len as usize)
        }
        DataType::FixedSizeBinary(len) => *len as usize,
        DataType::Dictionary(_, values) => null_size(values),
        DataType::RunEndEncoded(_, values) => null_size(values.data_type()),
        other => other.primitive_width().unwrap_or(4),
    }
}

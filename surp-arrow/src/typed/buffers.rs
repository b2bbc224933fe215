//! Builds the Arrow buffers that several kinds of column share.

use std::sync::Arc;

use arrow_array::{ArrayRef, StringArray};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use surp::arrays::Bits;

use crate::Result;
use crate::types::{is_valid, narrow};

/// `nulls`, and also the rows that are not `present`.
pub(super) fn unless(nulls: Option<&NullBuffer>, present: Bits) -> Option<NullBuffer> {
    let absent = Some(NullBuffer::new(booleans(present))).filter(|it| it.null_count() > 0);
    NullBuffer::union(nulls, absent.as_ref())
}

/// Text that `write` gives for each row that is not null.
pub(super) fn texts(
    len: usize,
    nulls: Option<NullBuffer>,
    mut write: impl FnMut(usize, &mut Vec<u8>) -> Result<()>,
) -> Result<ArrayRef> {
    let (mut offsets, mut text) = (vec![0], Vec::new());
    for row in 0..len {
        if is_valid(nulls.as_ref(), row) {
            write(row, &mut text).map_err(|error| error.in_row(row))?;
        }
        offsets.push(text.len() as i64);
    }
    Ok(Arc::new(StringArray::try_new(narrow(&offsets)?, text.into(), nulls)?))
}

pub(super) fn booleans(bits: Bits) -> BooleanBuffer {
    let len = bits.len();
    BooleanBuffer::new(bits.into_bytes().into(), 0, len)
}

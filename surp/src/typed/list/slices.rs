//! Reads lists of bytes without copying them.

use alloc::vec::Vec;

use super::builder::open_many;
use crate::columns::{ColumnHead, Items, Source, Spans, heads};
use crate::typed::decode::ReadColumn;
use crate::{Error, ErrorKind, Result};

/// The rows of a list column as bytes, if that is how they lie.
fn as_spans<'de>(column: ColumnHead, source: &mut Source<'de>) -> Result<Spans<'de>> {
    let (lengths, list) = open_many(column, 0, source)?;
    match list.items {
        Items::Run { head: heads::UNSIGNED, at } => {
            let at = at + list.skip;
            Ok(Spans { lengths, bytes: &source.input.data[at..][..lengths.total], start: at })
        }
        _ => Err(Error::new(
            ErrorKind::TypeMismatch,
            "this list was not written as bytes, so it cannot be borrowed",
        )),
    }
}

/// Reads a column of bytes without copying them.
#[derive(Default)]
pub struct Slices<'de>(pub(crate) Vec<&'de [u8]>);

impl<'de> ReadColumn<'de> for Slices<'de> {
    #[inline]
    fn assert_rows(&self, rows: usize) {
        assert!(rows <= self.0.len());
    }

    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        as_spans(column, source)?.split(
            ColumnHead::new(column.head(), column.rows),
            source,
            &mut self.0,
        )
    }
}

pub(crate) fn decode_slice<'de>(head: u8, source: &mut Source<'de>) -> Result<&'de [u8]> {
    let bytes = as_spans(ColumnHead::new(head, 1), source)?.bytes;
    source.budget.spend(bytes.len()).map(|()| bytes)
}

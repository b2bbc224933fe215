//! Checks that the parts of an array agree, so that writing it can index them freely.

use super::array::{Array, Field};
use crate::wire::header::{self, Mode};
use crate::wire::limits::Nesting;
use crate::{Error, ErrorKind, Result};

#[inline]
pub(super) fn check_array(array: &Array, nesting: &mut Nesting) -> Result<()> {
    nesting.enter_wrapper()?;
    match array {
        Array::Text { offsets, text } => {
            check_offsets(offsets, text.len())?;
            require(
                offsets.iter().all(|&at| text.is_char_boundary(at as usize)),
                "a row of text ends inside a character",
            )?;
        }
        Array::Serde { offsets, messages } => {
            check_offsets(offsets, messages.len())?;
            let rows = offsets.windows(2).map(|ends| &messages[ends[0] as usize..ends[1] as usize]);
            let is_sound = |row: &[u8]| {
                row.is_empty() || header::open_whole(row, Mode::SelfDescribing).is_ok()
            };
            require(
                rows.into_iter().all(is_sound),
                "a serde field does not hold one whole message",
            )?;
        }
        Array::List { offsets, items } => {
            check_offsets(offsets, items.len())?;
            check_array(items, nesting)?;
        }
        Array::Option { validity, values } => {
            require(
                validity.len() == values.len(),
                "an option has more or fewer values than rows",
            )?;
            check_array(values, nesting)?;
        }
        Array::Record { len, fields } | Array::Packed { len, fields } => {
            let is_full = |field: &Field| {
                field.values.len() == *len && field.stored.iter().all(|it| it.len() == *len)
            };
            require(fields.iter().all(is_full), "a field has more or fewer rows than its record")?;
            check_fields(fields, nesting)?;
        }
        Array::Enum { ids, offsets, payloads } => {
            require(ids.len() == offsets.len(), "an enum has more or fewer offsets than rows")?;
            require(
                payloads.iter().all(|it| matches!(it.values, Array::Record { .. })),
                "a payload is not a record",
            )?;
            check_fields(payloads, nesting)?;
        }
        _ => {}
    }
    nesting.leave_wrapper();
    Ok(())
}

#[inline]
fn check_fields(fields: &[Field], nesting: &mut Nesting) -> Result<()> {
    require(fields.is_sorted_by(|a, b| a.id < b.id), "ids do not rise")?;
    fields.iter().try_for_each(|field| {
        check_array(&field.values, nesting).map_err(|error| error.in_item(field.id as usize))
    })
}

#[inline]
fn check_offsets(offsets: &[i64], len: usize) -> Result<()> {
    let is_within = offsets.first() >= Some(&0) && offsets.last() <= Some(&(len as i64));
    require(is_within && offsets.is_sorted(), "offsets fall, or pass the end of what they divide")
}

#[inline]
pub(super) fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::new(ErrorKind::InvalidValue, fault)) }
}

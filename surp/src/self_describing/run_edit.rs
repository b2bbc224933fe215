//! Replaces one item of a packed run: in place if it fits, else by splitting the run around it.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::de::{Decoder, Run, Token};
use super::heads::*;
use crate::wire::input::Input;
use crate::wire::varint;
use crate::{Error, Options, Result};

/// The bytes to take out of `message` and those to put in, to make item `index` the value `new`.
#[inline]
pub(super) fn replace(
    message: &[u8],
    run: Run,
    index: usize,
    is_bytes: bool,
    new: &[u8],
) -> Result<(Range<usize>, Vec<u8>)> {
    let at = run.offset_of(index);
    if let Some(item) = as_item(run, index, message[at], new) {
        return Ok((at..at + item.len(), item));
    }
    if is_bytes {
        return Err(Error::mismatch("a byte to put in a byte string", "another value").at(at));
    }
    let mut out = Vec::new();
    write_part(&mut out, message, run, 0..index);
    out.extend_from_slice(new);
    write_part(&mut out, message, run, index + 1..run.count);
    Ok((run.start..run.offset_of(run.count - 1) + run.bits.div_ceil(8), out))
}

/// The headed value `new` in the form of the run's items, if it has one.
#[inline]
fn as_item(run: Run, index: usize, old_byte: u8, new: &[u8]) -> Option<Vec<u8>> {
    let token = Decoder::new(Input { data: new, pos: 0 }, &Options::new()).token().ok()?;
    let integer = match (run.head, token) {
        (BOOL_RUN, Token::Bool(value)) => {
            return Some(vec![old_byte & !(1 << (index % 8)) | u8::from(value) << (index % 8)]);
        }
        (F32_RUN, Token::F32(_)) | (F64_RUN, Token::F64(_)) => return Some(new[1..].to_vec()),
        (UNSIGNED_RUN.., Token::U64(value)) => i128::from(value),
        (UNSIGNED_RUN.., Token::I64(value)) => i128::from(value),
        _ => return None,
    };
    let least = if run.head >= SIGNED_RUN { -1 << (run.bits - 1) } else { 0 };
    let fits = (least..least + (1 << run.bits)).contains(&integer);
    fits.then(|| integer.to_le_bytes()[..run.bits / 8].to_vec())
}

#[inline]
fn write_part(out: &mut Vec<u8>, message: &[u8], run: Run, items: Range<usize>) {
    if items.is_empty() {
        return;
    }
    out.push(COUNTED);
    varint::push(out, items.len());
    out.push(run.head);
    if run.head != BOOL_RUN {
        return out
            .extend_from_slice(&message[run.offset_of(items.start)..run.offset_of(items.end)]);
    }
    let start = out.len();
    out.resize(start + items.len().div_ceil(8), 0);
    for (to, from) in items.enumerate() {
        out[start + to / 8] |= (message[run.offset_of(from)] >> (from % 8) & 1) << (to % 8);
    }
}

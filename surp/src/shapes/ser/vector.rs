//! Writes a slice of numbers or booleans whole, in the bytes that its items would give one by one.

use alloc::vec::Vec;

use super::encoder::Encoder;
use super::run::{Kind, SHORT, widen};
use super::scalar;
use super::summary::{FEW, Summary};
use crate::Result;
use crate::shapes::heads::{self, LISTS};
use crate::wire::input::load;
use crate::wire::raw;

/// The type and the bytes of the items, if `collection` is a slice or a `Vec` of primitives.
#[inline]
pub(super) fn primitives<C>(collection: &C) -> Option<(Kind, &[u8])> {
    macro_rules! try_each {
        ($($type:ty => $kind:expr,)*) => {$(
            if let Some(items) = raw::cast_to_slice::<C, $type>(collection) {
                return Some(($kind, raw::as_bytes(items)));
            }
        )*};
    }
    use Kind::*;
    if const { cfg!(target_endian = "little") && size_of::<C>() <= size_of::<&[u8]>() } {
        try_each! {
            bool => Bool, f32 => F32, f64 => F64,
            u8 => U8, u16 => U16, u32 => U32, u64 => U64, i8 => I8, i16 => I16, i32 => I32, i64 => I64,
            usize => if usize::BITS == 64 { U64 } else { U32 },
            isize => if isize::BITS == 64 { I64 } else { I32 },
        }
    }
    None
}

impl Encoder {
    #[inline]
    pub(super) fn write_primitives(&mut self, kind: Kind, bytes: &[u8]) -> Result<()> {
        self.enter()?;
        self.nesting.leave();
        let out = &mut self.out;
        match kind {
            Kind::Bool => booleans(out, bytes),
            Kind::F32 => copied(out, kind, heads::F32_RUN, bytes.len() / 4, bytes),
            Kind::F64 => copied(out, kind, heads::F64_RUN, bytes.len() / 8, bytes),
            Kind::U8 => copied(out, kind, heads::UNSIGNED_RUN, bytes.len(), bytes),
            Kind::U16 => integers::<2, false>(out, bytes),
            Kind::U32 => integers::<4, false>(out, bytes),
            Kind::U64 => integers::<8, false>(out, bytes),
            Kind::I8 => integers::<1, true>(out, bytes),
            Kind::I16 => integers::<2, true>(out, bytes),
            Kind::I32 => integers::<4, true>(out, bytes),
            Kind::I64 => integers::<8, true>(out, bytes),
        }
        Ok(())
    }
}

fn copied(out: &mut Vec<u8>, kind: Kind, head: u8, count: usize, bytes: &[u8]) {
    scalar::numbered(out, LISTS, count);
    match count {
        0 => {}
        1 if kind != Kind::U8 => kind.write_headed(out, load(bytes, 0)),
        _ => raw::push_short(out, head, bytes),
    }
}

fn booleans(out: &mut Vec<u8>, items: &[u8]) {
    scalar::numbered(out, LISTS, items.len());
    if items.len() < SHORT {
        return items.iter().for_each(|&item| scalar::boolean(out, item != 0));
    }
    out.push(heads::BOOL_RUN);
    let (whole, rest) = items.as_chunks();
    let (quads, whole) = whole.as_chunks::<4>();
    raw::push_each(out, quads, |quad| {
        (0..4)
            .fold(0, |bits, at| bits | u64::from(raw::low_bits(&quad[at])) << (16 * at))
            .to_le_bytes()
    });
    raw::push_each(out, whole, |sixteen| raw::low_bits(sixteen).to_le_bytes());
    let last = u128::from(load(rest, 0)) | u128::from(load(rest, 8)) << 64;
    raw::push_prefix(out, raw::low_bits(&last.to_le_bytes()).to_le_bytes(), rest.len().div_ceil(8));
}

#[inline(never)]
fn integers<const SIZE: usize, const SIGNED: bool>(out: &mut Vec<u8>, bytes: &[u8]) {
    let items = bytes.as_chunks::<SIZE>().0;
    scalar::numbered(out, LISTS, items.len());
    let start = out.len();
    let mut summary = Summary::<SIZE, SIGNED>::exact(&items[items.len().saturating_sub(FEW)..]);
    // If the last few need their whole width then so do all, and one pass can copy them too.
    let is_copied = items.len() > FEW && summary.width() == SIZE;
    if is_copied {
        out.reserve(1 + bytes.len());
        out.push(0);
        summary = Summary::scan(bytes, Some(out));
    } else if items.len() > FEW {
        summary = Summary::scan(bytes, None);
    }
    match if items.len() < SHORT { None } else { summary.run(items, 1) } {
        Some((head, _)) if is_copied => out[start] = head,
        Some((head, width)) if width == SIZE => raw::push_short(out, head, bytes),
        Some((head, width)) => {
            out.push(head);
            let done = raw::resize_most(out, bytes, (SIZE, width), false);
            items[done..].iter().for_each(|&item| raw::push_prefix(out, item, width));
        }
        None => {
            out.truncate(start);
            let kind = if SIGNED { Kind::I64 } else { Kind::U64 };
            items.iter().for_each(|item| kind.write_headed(out, widen::<SIZE, SIGNED>(item)));
        }
    }
}

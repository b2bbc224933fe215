//! Writes a slice of numbers or booleans whole, in the bytes that its items would give one by one.

use super::encoder::Encoder;
use super::run::{self, Kind, SHORT};
use super::scalar;
use crate::Result;
use crate::self_describing::heads::{LISTS, UNSIGNED_RUN};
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
        let (out, count) = (&mut self.out, bytes.len() / kind.size());
        scalar::numbered(out, LISTS, count);
        match count {
            0 => {}
            _ if kind == Kind::U8 => raw::push_short(out, UNSIGNED_RUN, bytes),
            2.. if count >= SHORT || kind.packs_when_short() => run::write(out, kind, bytes, true),
            _ => run::write_each(out, kind, bytes),
        }
        Ok(())
    }
}

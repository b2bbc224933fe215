//! Holds back the entries of a map that is to be sorted.
//!
//! serde lends each entry only for a moment. Nor can entries be moved once they are in the message,
//! because its table numbers keys in the order in which they first occur. So they go to a message
//! of their own, which is read back as trees and sorted.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cmp::Ordering;

use super::encoder::Encoder;
use crate::self_describing::heads;
use crate::value::ValueRef;
use crate::wire::varint;
use crate::{Options, Result};

/// Room for the count of keys and values, which is known last.
const COUNT_ROOM: usize = 9;

/// A list of keys and values in turn.
///
/// In a tree, a struct looks like a map, but its order must stay. So each map inside a draft starts
/// with an extra entry whose key is null, which no struct has.
pub(super) struct Draft {
    pub(super) encoder: Encoder,
    count_at: usize,
    count: usize,
    /// Where the last key starts.
    pub(super) key_at: usize,
}

impl Draft {
    /// `outer` has entered the map.
    #[inline(never)]
    pub(super) fn new(outer: &Encoder) -> Box<Self> {
        let mut encoder = Encoder::new(Options { dedup: None, ..outer.options });
        (encoder.nesting, encoder.is_draft) = (outer.nesting, true);
        encoder.begin();
        encoder.out.push(heads::LONG_LIST);
        let count_at = encoder.out.len();
        encoder.out.extend([0; COUNT_ROOM]);
        Box::new(Self { encoder, count_at, count: 0, key_at: 0 })
    }

    /// Gives the encoder for the next key.
    pub(super) fn begin_entry(&mut self) -> &mut Encoder {
        (self.count, self.key_at) = (self.count + 2, self.encoder.out.len());
        &mut self.encoder
    }

    /// The entries in order, with every map inside them sorted too.
    pub(super) fn sorted(&mut self) -> Result<Vec<(ValueRef<'_>, ValueRef<'_>)>> {
        varint::fill(&mut self.encoder.out[self.count_at..][..COUNT_ROOM], self.count);
        self.encoder.nesting.depth = 0;
        let options = self.encoder.options.max_alloc(usize::MAX);
        let parts: Vec<ValueRef<'_>> =
            options.from_slice(self.encoder.seal()?).map_err(|error| error.map_offset(|_| None))?;
        let mut parts = parts.into_iter().map(|mut part| {
            sort_inside(&mut part);
            part
        });
        let mut entries = Vec::from_iter(core::iter::from_fn(|| parts.next().zip(parts.next())));
        entries.sort_unstable_by(compare_entries);
        Ok(entries)
    }
}

fn sort_inside(tree: &mut ValueRef<'_>) {
    match tree {
        ValueRef::List(items) => items.iter_mut().for_each(sort_inside),
        ValueRef::Map(entries) => {
            for (key, value) in &mut *entries {
                sort_inside(key);
                sort_inside(value);
            }
            if let [(ValueRef::Null, _), ..] = entries[..] {
                entries.swap_remove(0);
                entries.sort_unstable_by(compare_entries);
            }
        }
        _ => {}
    }
}

type Entry<'a> = (ValueRef<'a>, ValueRef<'a>);

/// Keys that differ in Rust can be stored alike, and then their values decide.
fn compare_entries(a: &Entry<'_>, b: &Entry<'_>) -> Ordering {
    compare(&a.0, &b.0).then_with(|| compare(&a.1, &b.1))
}

fn compare(a: &ValueRef<'_>, b: &ValueRef<'_>) -> Ordering {
    match (a, b) {
        (ValueRef::Some(a), ValueRef::Some(b)) => compare(a, b),
        (ValueRef::Bool(a), ValueRef::Bool(b)) => a.cmp(b),
        (ValueRef::Int(a), ValueRef::Int(b)) => a.cmp(b),
        (ValueRef::BigUint(a), ValueRef::BigUint(b)) => a.cmp(b),
        (ValueRef::F32(a), ValueRef::F32(b)) => a.total_cmp(b),
        (ValueRef::F64(a), ValueRef::F64(b)) => a.total_cmp(b),
        (ValueRef::String(a), ValueRef::String(b)) => a.cmp(b),
        (ValueRef::Bytes(a), ValueRef::Bytes(b)) => a.cmp(b),
        (ValueRef::List(a), ValueRef::List(b)) => compare_each(a, b, compare),
        (ValueRef::Map(a), ValueRef::Map(b)) => compare_each(a, b, compare_entries),
        _ => rank(a).cmp(&rank(b)),
    }
}

fn compare_each<T, U>(a: &[T], b: &[U], compare: fn(&T, &U) -> Ordering) -> Ordering {
    let first_difference = a.iter().zip(b).map(|(a, b)| compare(a, b)).find(|order| order.is_ne());
    first_difference.unwrap_or(a.len().cmp(&b.len()))
}

/// The order of keys that are of different kinds.
fn rank(tree: &ValueRef<'_>) -> u8 {
    match tree {
        ValueRef::Null => 0,
        ValueRef::Some(_) => 1,
        ValueRef::Bool(_) => 2,
        ValueRef::Int(_) => 3,
        ValueRef::BigUint(_) => 4,
        ValueRef::F32(_) => 5,
        ValueRef::F64(_) => 6,
        ValueRef::String(_) => 7,
        ValueRef::Bytes(_) => 8,
        ValueRef::List(_) => 9,
        ValueRef::Map(_) => 10,
    }
}

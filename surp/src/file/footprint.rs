//! Keeps a writer from compressing a block so well that a reader's budget no longer covers it.

use core::fmt;

use serde_core::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::config::Config;
use crate::{Mode, Value};

/// Unless strings repeat, a byte decodes to no more than eight items of a tree.
const MOST_PER_BYTE: usize = 8 * 2 * size_of::<Value>();
/// Only long runs of equal values compress better than this.
const EXTREME_RATIO: usize = 64;

/// Whether `message` can still be read, as a tree too, if it is stored in `stored_len` bytes.
#[inline]
pub(super) fn fits(message: &[u8], stored_len: usize, config: &Config) -> bool {
    let options = config.options_for(stored_len, message.len());
    let is_covered = options.max_alloc >= Some(message.len().saturating_mul(MOST_PER_BYTE));
    if options == config.options || is_covered && options.dedup.is_none() {
        return true;
    }
    match Mode::of(message) {
        Ok(Mode::SelfDescribing) => options.from_slice::<Footprint>(message).is_ok(),
        // Columns cannot be measured without building them.
        _ => is_covered || message.len() / EXTREME_RATIO < stored_len,
    }
}

/// Is charged as a [`Value`] is, and allocates nothing.
#[derive(Default)]
struct Footprint(#[expect(dead_code, reason = "only its size counts")] Value);

impl<'de> Deserialize<'de> for Footprint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

macro_rules! scalars {
    ($($method:ident($($type:ty)?))*) => {$(
        fn $method<E: Error>(self, $(_: $type)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for Footprint {
    type Value = Self;

    #[inline]
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    scalars! {
        visit_bool(bool) visit_u64(u64) visit_i64(i64) visit_u128(u128) visit_i128(i128)
        visit_f64(f64) visit_str(&str) visit_bytes(&[u8]) visit_unit() visit_none()
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Self, D::Error> {
        inner.deserialize_any(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        while entries.next_entry::<Self, Self>()?.is_some() {}
        Ok(self)
    }
}

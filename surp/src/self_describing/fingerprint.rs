//! Compares and hashes keys without a call or a loop, where they are short.

use core::hash::{BuildHasher, Hasher};

/// A key's length and both its ends. That is all of a key of up to sixteen bytes, which can then
/// be compared without a call.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Fingerprint {
    pub(super) len: usize,
    ends: (u64, u64),
}

impl Fingerprint {
    #[inline]
    pub(super) fn of(key: &str) -> Self {
        let (bytes, len) = (key.as_bytes(), key.len());
        let ends = if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            (u64::from_ne_bytes(first), u64::from_ne_bytes(last))
        } else if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            (u32::from_ne_bytes(first).into(), u32::from_ne_bytes(last).into())
        } else if len > 0 {
            (u64::from(bytes[0]) << 8 | u64::from(bytes[len / 2]), bytes[len - 1].into())
        } else {
            (0, 0)
        };
        Self { len, ends }
    }

    #[inline]
    pub(super) fn is_same(one: &str, other: &str) -> bool {
        one.len() == other.len()
            && if one.len() <= 16 { Self::of(one) == Self::of(other) } else { one == other }
    }

    /// The hash of `key`, whose fingerprint this is, together with `salt`.
    #[inline]
    pub(super) fn hash(self, key: &str, salt: u32, hasher: &impl BuildHasher) -> u64 {
        let mut state = hasher.build_hasher();
        state.write_u64(u64::from(salt) << 32 ^ self.len as u64);
        if key.len() > 16 {
            state.write(key.as_bytes());
        } else {
            state.write_u128(u128::from(self.ends.0) << 64 | u128::from(self.ends.1));
        }
        state.finish()
    }
}

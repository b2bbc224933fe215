//! The sync mark that starts each block, and the escaping that keeps it out of payloads.
//!
//! Since no payload holds a mark, a search finds only true blocks. That holds whatever the
//! records are, even other Surp files, and it needs no random mark, so files are reproducible.

use std::sync::LazyLock;
use std::vec::Vec;

use memchr::memmem::{self, Finder};

use crate::Result;
use crate::wire::limits::with_capacity;

/// No byte repeats, so two marks cannot overlap.
pub(super) const MARK: [u8; 8] = *b"\xF7\xC1sync\xF5\xFE";
/// All of the mark but its last byte. Escaping puts a [`BREAK`] after each.
const STEM: &[u8] = MARK.split_at(MARK.len() - 1).0;
const BREAK: u8 = 0;

/// How many bytes a search for a mark reads at a time.
pub(super) const SEARCH_STEP: usize = 16 << 10;

static FINDER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(&MARK));

#[inline]
pub(super) fn find(bytes: &[u8]) -> Option<usize> {
    FINDER.find(bytes)
}

#[inline]
pub(super) fn find_all(bytes: &[u8]) -> impl Iterator<Item = usize> {
    FINDER.find_iter(bytes)
}

#[inline]
pub(super) fn find_backwards(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memmem::rfind_iter(bytes, &MARK)
}

/// The most that `len` bytes can take when escaped.
#[inline]
pub(super) fn escaped_bound(len: u32) -> u64 {
    u64::from(len) + u64::from(len) / STEM.len() as u64
}

#[inline]
pub(super) fn escape(payload: &[u8]) -> Result<Vec<u8>> {
    let mut escaped = with_capacity(payload.len() + stem_ends(payload).count())?;
    let mut copied = 0;
    for end in stem_ends(payload) {
        escaped.extend_from_slice(&payload[copied..end]);
        escaped.push(BREAK);
        copied = end;
    }
    escaped.extend_from_slice(&payload[copied..]);
    Ok(escaped)
}

/// Undoes [`escape`] into the empty `payload`. `None` if a break is missing.
#[inline]
pub(super) fn unescape<'a>(escaped: &[u8], payload: &'a mut Vec<u8>) -> Option<&'a [u8]> {
    let mut copied = 0;
    for end in stem_ends(escaped) {
        escaped.get(end).filter(|&&byte| byte == BREAK)?;
        payload.extend_from_slice(&escaped[copied..end]);
        copied = end + 1;
    }
    payload.extend_from_slice(&escaped[copied..]);
    Some(payload)
}

#[inline]
fn stem_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memmem::find_iter(bytes, STEM).map(|start| start + STEM.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaping_hides_every_mark_and_is_undone() {
        let pieces: [&[u8]; 5] = [&MARK, STEM, &[BREAK], &MARK[7..], &MARK[..3]];
        for choice in 0..pieces.len().pow(4) {
            let piece = |place| pieces[choice / pieces.len().pow(place) % pieces.len()];
            let payload = [piece(0), piece(1), piece(2), piece(3)].concat();
            let escaped = escape(&payload).unwrap();

            assert_eq!(find(&escaped), None);
            assert!(escaped.len() as u64 <= escaped_bound(payload.len() as u32));
            assert_eq!(unescape(&escaped, &mut Vec::new()), Some(&payload[..]));
        }
    }
}

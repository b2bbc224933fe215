//! The second pass of `dedup`: moves the strings that profit from the body into the table.

use alloc::vec;
use alloc::vec::Vec;
use core::array::from_fn;
use core::cmp::Reverse;
use core::hash::{BuildHasher, Hasher};
use core::hint::select_unpredictable;
use core::iter::zip;
use core::mem::{replace, take};

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::keys::widen;
use super::table;
use crate::options::Span;
use crate::self_describing::heads::{STRINGS, TEXTS};
use crate::wire::input::window;
use crate::wire::limits::{BASE_BUDGET, BUDGET_PER_BYTE};
use crate::wire::varint;

/// A short string fits this many bytes with its head. Those are hashed, compared and copied as a
/// whole, so that no branch depends on a length.
const WINDOW: usize = STRINGS.inline;

/// A string's head is just before its bytes.
impl Span {
    #[inline]
    fn of(self, body: &[u8]) -> &[u8] {
        &body[self.start..][..self.len]
    }

    /// A short string with its head, in as many words as the longest of its class takes.
    #[inline]
    fn words<const N: usize>(self, body: &[u8]) -> Option<[u128; N]> {
        const MASKS: &[u8] = [[0xFF; WINDOW], [0; WINDOW]].as_flattened();
        let mask =
            MASKS.get((WINDOW - 1).checked_sub(self.len)?..).filter(|_| self.len < 16 * N)?;
        let bytes = body.get(self.start - 1..self.start - 1 + 16 * N)?;
        let word = |bytes: &[u8], at: usize| u128::from_ne_bytes(bytes.as_chunks().0[at]);
        Some(from_fn(|at| word(bytes, at) & word(mask, at)))
    }

    #[inline]
    fn hash(self, body: &[u8], hasher: &DefaultHashBuilder) -> u32 {
        let mut state = hasher.build_hasher();
        if let Some([word]) = self.words(body) {
            state.write_u128(word);
        } else if let Some(words) = self.words::<3>(body) {
            words.into_iter().for_each(|word| state.write_u128(word));
        } else {
            state.write(self.of(body));
        }
        // One round of the hasher mixes its low bits poorly.
        (state.finish().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
    }

    #[inline(always)]
    fn equals(self, other: Self, body: &[u8]) -> bool {
        let aligned = Self { len: self.len, ..other };
        if self.len != other.len {
            false
        } else if let (Some([a]), Some([x])) = (self.words(body), aligned.words(body)) {
            a == x
        } else if let (Some([a, b, c]), Some([x, y, z])) = (self.words(body), aligned.words(body)) {
            (a ^ x) | (b ^ y) | (c ^ z) == 0
        } else {
            self.of(body) == other.of(body)
        }
    }
}

/// What is known of the string at the same index.
#[derive(Clone, Copy, Default)]
struct Use {
    /// An equal string, from which one more such step leads to the first of them.
    earlier: u32,
    /// For a first use, how many there are. Later, one more than its number in the table, or zero.
    tally: u32,
}

/// Rewrites `body`, and returns the new table entries.
#[inline]
pub(crate) fn move_repeats_to_table(
    body: &mut Vec<u8>,
    spans: &[Span],
    first_number: usize,
) -> Vec<u8> {
    let (spans, body_len) = (&spans[..spans.len().min(i32::MAX as usize)], body.len());
    body.extend([0; WINDOW]);
    let mut uses = vec![Use::default(); spans.len()];
    let unmatched = match_frequent(body, spans, &mut uses);
    match_rest(body, spans, &mut uses, &unmatched);
    let mut repeated = Vec::new();
    for &(_, index) in &unmatched {
        if let count @ 2.. = take(&mut uses[index as usize].tally) {
            repeated.push((index as usize, count as usize));
        }
    }
    let entries = number_profitable(body, spans, &mut uses, repeated, first_number);
    if entries.is_empty() {
        body.truncate(body_len);
        return entries;
    }

    let (mut read, mut write) = (0, 0);
    let padded = body.as_mut_slice();
    for (span, link) in zip(spans, &uses) {
        let first = uses[link.earlier as usize].earlier;
        let Some(number) = (uses[first as usize].tally as usize).checked_sub(1) else { continue };
        let kept = span.start - STRINGS.len(span.len) - read;
        match window::<WINDOW>(padded, read) {
            Some(&bytes) if kept <= WINDOW && write + WINDOW <= read => {
                padded[write..][..WINDOW].copy_from_slice(&bytes);
            }
            _ => padded.copy_within(read..read + kept, write),
        }
        (read, write) = (span.start + span.len, write + kept);
        if number < 0x80 {
            // A string has a head and a byte at least, so both of these lie within it.
            let is_long = number >= TEXTS.inline;
            let head = if is_long { TEXTS.long } else { TEXTS.first + number as u8 };
            padded[write..][..2].copy_from_slice(&[head, number as u8]);
            write += 1 + usize::from(is_long);
        } else {
            padded[write] = TEXTS.long;
            let len = varint::len(number);
            varint::fill(&mut padded[write + 1..][..len], number);
            write += 1 + len;
        }
    }
    body.truncate(body_len);
    body.drain(write..read);
    entries
}

/// Links the strings that a small cache finds again. Returns the hash and the index of the others.
#[inline(never)]
fn match_frequent(body: &[u8], spans: &[Span], uses: &mut [Use]) -> Vec<(u32, u32)> {
    let hasher = DefaultHashBuilder::default();
    let slots = spans.len().next_power_of_two().min(2048);
    let (mut cache, mut unmatched) = (vec![(0, 0); slots], Vec::with_capacity(spans.len()));
    for (index, span) in (0..).zip(spans) {
        let hash = span.hash(body, &hasher);
        let slot = &mut cache[hash as usize & (slots - 1)];
        let (cached_hash, cached) = *slot;
        if cached_hash == hash && index > 0 && span.equals(spans[cached as usize], body) {
            uses[cached as usize].tally += 1;
            uses[index as usize].earlier = cached;
        } else {
            // A string that has been found again keeps its slot.
            let is_kept = cached_hash != 0 && uses[cached as usize].tally > 1;
            *slot = select_unpredictable(is_kept, *slot, (hash, index));
            uses[index as usize] = Use { earlier: index, tally: 1 };
            unmatched.push((hash, index));
        }
    }
    unmatched
}

/// Links the equal strings among those that the cache missed.
#[inline]
fn match_rest(body: &[u8], spans: &[Span], uses: &mut [Use], unmatched: &[(u32, u32)]) {
    // Most are unique. A sieve that fits in cache keeps those out of the hash table.
    let words = (unmatched.len() / 2).next_power_of_two();
    let slot = |hash: u32| ((hash >> 6) as usize & (words - 1), 1u64 << (hash & 63));
    let (mut sieve, mut suspects) = (vec![(0u64, 0u64); words], 0);
    for &(hash, _) in unmatched {
        let (word, bit) = slot(hash);
        let (seen, seen_again) = &mut sieve[word];
        suspects += usize::from(*seen & !*seen_again & bit != 0);
        *seen_again |= *seen & bit;
        *seen |= bit;
    }
    let mut firsts = HashTable::<(u32, u32)>::with_capacity(2 * suspects);
    for &(hash, index) in
        unmatched.iter().filter(|(hash, _)| sieve[slot(*hash).0].1 & slot(*hash).1 != 0)
    {
        let span = spans[index as usize];
        let is_same =
            |&(other, first): &_| other == hash && span.equals(spans[first as usize], body);
        match firsts.entry(widen(hash), is_same, |first| widen(first.0)) {
            Entry::Vacant(entry) => _ = entry.insert((hash, index)),
            Entry::Occupied(entry) => {
                let earlier = entry.get().1;
                let merged = replace(&mut uses[index as usize], Use { earlier, tally: 0 });
                uses[earlier as usize].tally += merged.tally;
            }
        }
    }
}

/// Gives the shortest numbers to the most frequent of the `repeated` indices and counts.
#[inline]
fn number_profitable(
    body: &[u8],
    spans: &[Span],
    uses: &mut [Use],
    mut repeated: Vec<(usize, usize)>,
    first_number: usize,
) -> Vec<u8> {
    repeated.sort_by_key(|&(_, count)| Reverse(count));

    // A reference to a very long string decodes to more than its bytes add to the default memory
    // budget. Bounding their sum keeps every message readable with default options.
    let mut allowance = BASE_BUDGET / 2;
    let (mut entries, mut next) = (Vec::new(), first_number);
    for (index, count) in repeated {
        let len = spans[index].len;
        let inline = count * (STRINGS.len(len) + len);
        let shared = count * TEXTS.len(next) + varint::len(len << 1 | 1) + len;
        let over_budget = count * len.saturating_sub(BUDGET_PER_BYTE / 4);
        if shared < inline
            && over_budget <= allowance
            && let Ok(tally) = u32::try_from(next + 1)
        {
            allowance -= over_budget;
            table::write_text(&mut entries, spans[index].of(body));
            uses[index].tally = tally;
            next += 1;
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_stays_in_the_body_if_its_uses_would_pass_the_default_memory_limit() {
        let body = vec![b'x'; 20_000];
        let (spans, mut uses) = ([Span { start: 0, len: body.len() }; 2], [Use::default(); 2]);
        number_profitable(&body, &spans, &mut uses, vec![(0, 100), (1, 100_000)], 0);
        assert_eq!(uses.map(|string| string.tally), [1, 0]);
    }
}

//! The second pass of `dedup`: moves the strings that profit from the body into the table.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::hash::{BuildHasher, Hasher};
use core::ops::Range;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::{scalar, table};
use crate::shapes::heads::{STRINGS, TEXTS};
use crate::wire::limits::{BASE_BUDGET, BUDGET_PER_BYTE};
use crate::wire::varint;

/// Where a string's bytes are in the body. Its head is just before them.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) start: usize,
    pub(super) len: usize,
}

impl Span {
    fn range(self) -> Range<usize> {
        self.start..self.start + self.len
    }
}

struct Group {
    first: Span,
    count: usize,
    number: Option<usize>,
}

/// Rewrites `body`, and returns the new table entries.
pub(super) fn apply(body: &mut Vec<u8>, spans: &[Span], first_number: usize) -> Vec<u8> {
    let (mut groups, members) = group_equal_strings(body, spans);
    let entries = number_profitable(body, &mut groups, first_number);
    if entries.is_empty() {
        return entries;
    }

    let (mut read, mut write) = (0, 0);
    for (span, group) in members {
        let Some(number) = groups[group].number else { continue };
        let head_at = span.start - STRINGS.len(span.len);
        if read != head_at {
            body.copy_within(read..head_at, write);
            write += head_at - read;
        }
        if number < TEXTS.inline {
            body[write] = TEXTS.first + number as u8;
            write += 1;
        } else {
            let reference = scalar::numbered_prefix(TEXTS, number, 1);
            for &byte in reference.iter() {
                body[write] = byte;
                write += 1;
            }
        }
        read = span.range().end;
    }
    body.drain(write..read);
    entries
}

/// The groups in order of first use, and the spans that may be in one with others.
fn group_equal_strings(body: &[u8], spans: &[Span]) -> (Vec<Group>, Vec<(Span, usize)>) {
    let hasher = DefaultHashBuilder::default();
    let hash_of = |span: Span| {
        let mut state = hasher.build_hasher();
        state.write(&body[span.range()]);
        state.finish()
    };

    // Most strings are unique. A sieve that fits in cache keeps them out of the hash table.
    let hashes: Vec<u64> = spans.iter().map(|&span| hash_of(span)).collect();
    let words = (spans.len() / 2).next_power_of_two();
    let slot = |hash: u64| ((hash >> 6) as usize & (words - 1), 1u64 << (hash & 63));
    let mut sieve = vec![(0u64, 0u64); words];
    for &hash in &hashes {
        let (word, bit) = slot(hash);
        let (seen, seen_again) = &mut sieve[word];
        *seen_again |= *seen & bit;
        *seen |= bit;
    }

    let mut groups: Vec<Group> = Vec::new();
    let mut members = Vec::with_capacity(spans.len());
    let mut index = HashTable::<usize>::new();
    for (&span, &hash) in spans.iter().zip(&hashes) {
        let (word, bit) = slot(hash);
        if sieve[word].1 & bit == 0 {
            continue;
        }
        let is_same = |&group: &usize| body[groups[group].first.range()] == body[span.range()];
        let group = match index.entry(hash, is_same, |&group| hash_of(groups[group].first)) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                entry.insert(groups.len());
                groups.push(Group { first: span, count: 0, number: None });
                groups.len() - 1
            }
        };
        groups[group].count += 1;
        members.push((span, group));
    }
    (groups, members)
}

/// Gives the shortest numbers to the most frequent strings.
fn number_profitable(body: &[u8], groups: &mut [Group], first_number: usize) -> Vec<u8> {
    let mut repeated: Vec<&mut Group> = groups.iter_mut().filter(|group| group.count > 1).collect();
    repeated.sort_by_key(|group| Reverse(group.count));

    // A reference to a very long string decodes to more than its bytes add to the default memory
    // budget. Bounding their sum keeps every message readable with default options.
    let mut allowance = BASE_BUDGET / 2;
    let (mut entries, mut next) = (Vec::new(), first_number);
    for group in repeated {
        let len = group.first.len;
        let inline = group.count * (STRINGS.len(len) + len);
        let shared = group.count * TEXTS.len(next) + varint::len(len << 1 | 1) + len;
        let unfunded = group.count * len.saturating_sub(BUDGET_PER_BYTE / 4);
        if shared < inline && unfunded <= allowance {
            allowance -= unfunded;
            table::write_text(&mut entries, &body[group.first.range()]);
            group.number = Some(next);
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
        let first = Span { start: 0, len: body.len() };
        let mut groups = [100, 100_000].map(|count| Group { first, count, number: None });
        number_profitable(&body, &mut groups, 0);
        assert_eq!(groups.map(|group| group.number), [Some(0), None]);
    }
}

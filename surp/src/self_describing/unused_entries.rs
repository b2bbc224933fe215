//! Takes the keys and texts of a value that `set` has replaced out of the message's table.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;

use super::de::{Decoder, Table};
use super::heads::{RECORDS, TEXTS};
use super::references::{Entry, Reference, References};
use crate::wire::input::Input;
use crate::wire::varint;
use crate::{Options, Result};

/// The entries that the value at `at` refers to.
#[inline]
pub(super) fn entries_of(decoder: &Decoder<'_>, at: usize) -> Result<HashSet<Entry>> {
    let mut references =
        References::of_value_at(Input { pos: at, ..decoder.input }, &decoder.table);
    let mut entries = HashSet::new();
    while let Some(reference) = references.next()? {
        entries.insert(reference.entry);
    }
    Ok(entries)
}

/// If one of the `old` value's entries is now unused, removes every unused entry. Returns the bytes
/// that the table lost. On an error, `message` is unchanged.
#[inline]
pub(super) fn remove(
    message: &mut Vec<u8>,
    mut old: HashSet<Entry>,
    new_value_at: usize,
) -> Result<usize> {
    // The table passed the caller's limit before the new value's entries joined it.
    let mut decoder = Options::new().max_alloc(usize::MAX).decoder(message)?;
    let (body_end, old_len) = (decoder.body_end, message.len());

    // Most edits end early: the new value, or one near the start, has the same keys as the old.
    let mut found = Vec::new();
    let mut end = 0;
    for pos in [new_value_at, decoder.input.pos] {
        let body = Input { data: &message[..body_end], pos };
        let mut references = References::of_value_at(body, &decoder.table);
        found.clear();
        while let Some(reference) = references.next()? {
            if old.remove(&reference.entry) && old.is_empty() {
                return Ok(0);
            }
            found.push(reference);
        }
        end = references.position();
    }
    decoder.input.pos = end;
    decoder.end()?;

    let stored = Input { data: message, pos: body_end };
    let numbers = Numbers::of_used(&found, &decoder.table, stored)?;
    let table = numbers.rewrite_table(stored)?;
    drop(decoder);
    found.iter().for_each(|reference| numbers.rewrite_head(message, reference));
    message.splice(body_end.., table);
    Ok(old_len - message.len())
}

/// For each entry's old number its new one, or `None` if nothing uses the entry.
struct Numbers {
    shapes: Vec<Option<usize>>,
    texts: Vec<Option<usize>>,
}

impl Numbers {
    #[inline]
    fn of_used(references: &[Reference], table: &Table<'_>, stored: Input<'_>) -> Result<Self> {
        let mut shapes = vec![None; table.shapes().count()];
        let mut texts = vec![None; table.texts().count()];
        for &Reference { at, entry } in references {
            match entry {
                Entry::Shape(number) => shapes[number] = Some(0),
                Entry::Text(number) => table.text(number, at).map(|_| texts[number] = Some(0))?,
            }
        }
        for_each_part(stored, |entry, part| {
            if let (Entry::Shape(shape), Part::SharedKey(text)) = (entry, part)
                && shapes[shape].is_some()
            {
                texts[text] = Some(0);
            }
        })?;
        for numbers in [&mut shapes, &mut texts] {
            numbers.iter_mut().flatten().zip(0..).for_each(|(number, next)| *number = next);
        }
        Ok(Self { shapes, texts })
    }

    #[inline]
    fn get(&self, entry: Entry) -> Option<usize> {
        match entry {
            Entry::Shape(number) => self.shapes[number],
            Entry::Text(number) => self.texts[number],
        }
    }

    #[inline]
    fn of_kept(&self, entry: Entry) -> usize {
        self.get(entry).expect("an entry that is referred to is kept")
    }

    #[inline]
    fn rewrite_table(&self, stored: Input<'_>) -> Result<Vec<u8>> {
        let mut table = Vec::with_capacity(stored.remaining());
        for_each_part(stored, |entry, part| match part {
            _ if self.get(entry).is_none() => {}
            Part::Plain(bytes) => table.extend_from_slice(bytes),
            Part::SharedKey(text) => varint::push(&mut table, self.of_kept(Entry::Text(text)) << 1),
        })?;
        Ok(table)
    }

    /// A number only falls, so the head keeps its length.
    #[inline]
    fn rewrite_head(&self, message: &mut [u8], &Reference { at, entry }: &Reference) {
        let family = if matches!(entry, Entry::Shape(_)) { RECORDS } else { TEXTS };
        let number = self.of_kept(entry);
        if family.inline_number(message[at]).is_some() {
            message[at] = family.first + number as u8;
        } else {
            let len = 1 + message[at + 1..].iter().take_while(|&&byte| byte >= 0x80).count();
            varint::fill(&mut message[at + 1..][..len], number);
        }
    }
}

/// A piece of a stored entry.
enum Part<'a> {
    /// Bytes that hold no entry's number.
    Plain(&'a [u8]),
    /// A shape's key that is the text of this number.
    SharedKey(usize),
}

/// Visits all the bytes of a `stored` table, with the entry that they belong to.
fn for_each_part(mut stored: Input<'_>, mut visit: impl FnMut(Entry, Part<'_>)) -> Result<()> {
    let (mut shapes, mut texts) = (0, 0);
    while stored.remaining() > 0 {
        let (is_text, number, bytes) = read_tag(&mut stored)?;
        if is_text {
            visit(Entry::Text(texts), Part::Plain(bytes));
            texts += 1;
            continue;
        }
        visit(Entry::Shape(shapes), Part::Plain(bytes));
        for _ in 0..number {
            let (is_text, number, bytes) = read_tag(&mut stored)?;
            let key = if is_text { Part::Plain(bytes) } else { Part::SharedKey(number) };
            visit(Entry::Shape(shapes), key);
        }
        shapes += 1;
    }
    Ok(())
}

/// Whether a text follows the next tag, the tag's number, and the bytes of both.
#[inline]
fn read_tag<'a>(stored: &mut Input<'a>) -> Result<(bool, usize, &'a [u8])> {
    let (start, tag) = (stored.pos, stored.varint()?);
    let (is_text, number) = (tag & 1 == 1, tag >> 1);
    if is_text {
        stored.take(number)?;
    }
    Ok((is_text, number, &stored.data[start..stored.pos]))
}

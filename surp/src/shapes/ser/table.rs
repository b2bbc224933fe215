//! Writes the table of texts and shapes that follows the body.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::keys::Keys;
use crate::wire::{raw, varint};

/// With more shapes than this, it is worth looking for keys that they share.
const FEW_SHAPES: usize = 16;

/// Appends what `keys` has learnt, with the `repeated` entries that dedup made.
pub(super) fn write(out: &mut Vec<u8>, keys: &Keys, repeated: &[u8], repeated_count: usize) {
    for &node in &keys.new_texts {
        write_text(out, keys.key(node).as_bytes());
    }
    out.extend_from_slice(repeated);
    if keys.new_shapes.len() <= FEW_SHAPES {
        write_shapes(out, keys, |_| None);
    } else {
        let shared = write_shared_keys(out, keys, keys.text_count + repeated_count);
        write_shapes(out, keys, |key| shared.get(key).copied().flatten());
    }
}

#[inline]
pub(super) fn write_text(out: &mut Vec<u8>, text: &[u8]) {
    match u8::try_from(text.len() << 1 | 1) {
        Ok(tag @ ..0x80) => raw::push_short(out, tag, text),
        _ => {
            varint::push(out, text.len() << 1 | 1);
            out.extend_from_slice(text);
        }
    }
}

#[inline]
fn write_shapes(out: &mut Vec<u8>, keys: &Keys, text_number: impl Fn(&str) -> Option<usize>) {
    // The trie yields keys last first. Most shapes are reversed without an allocation.
    let (mut few, mut many) = ([""; 16], Vec::new());
    for &shape in &keys.new_shapes {
        let mut backwards = keys.keys_backwards(shape);
        let few_len = few.iter_mut().zip(&mut backwards).map(|(slot, key)| *slot = key).count();
        many.extend(backwards);
        varint::push(out, (few_len + many.len()) << 1);
        let mut write_key = |key: &str| match text_number(key) {
            Some(number) => varint::push(out, number << 1),
            None => write_text(out, key.as_bytes()),
        };
        while let Some(key) = many.pop() {
            write_key(key);
        }
        few[..few_len].iter().rev().for_each(|key| write_key(key));
    }
}

/// Writes as a text each key that several shapes have, and gives its number.
fn write_shared_keys<'a>(
    out: &mut Vec<u8>,
    keys: &'a Keys,
    mut next: usize,
) -> HashMap<&'a str, Option<usize>> {
    let all_keys = || keys.new_shapes.iter().flat_map(|&shape| keys.keys_backwards(shape));
    let mut uses: HashMap<&str, usize> = HashMap::new();
    all_keys().for_each(|key| *uses.entry(key).or_default() += 1);

    let mut numbers = HashMap::new();
    for key in all_keys().filter(|key| uses[key] > 1) {
        numbers.entry(key).or_insert_with(|| {
            let saves = (uses[key] - 1) * (1 + key.len()) > uses[key] * varint::len(next << 1);
            saves.then(|| {
                write_text(out, key.as_bytes());
                next += 1;
                next - 1
            })
        });
    }
    numbers
}

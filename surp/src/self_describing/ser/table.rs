//! Writes the table of texts and shapes that follows the body.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::keys::Keys;
use crate::wire::{raw, varint};

/// With more shapes than this, it is worth looking for keys that they share.
const FEW_SHAPES: usize = 16;

/// Appends what `keys` has learnt, with the `repeated` entries that dedup made.
pub(super) fn write(out: &mut Vec<u8>, keys: &Keys, shared: Option<&SharedKeys>, repeated: &[u8]) {
    for &node in &keys.new_texts {
        write_text(out, keys.key(node).as_bytes());
    }
    if let Some(shared) = shared {
        shared.texts.iter().for_each(|key| write_text(out, key.as_bytes()));
    }
    out.extend_from_slice(repeated);
    match shared {
        None => write_shapes(out, keys, |_| None),
        Some(shared) => write_shapes(out, keys, |key| shared.numbers.get(key).copied()),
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

/// The keys that several shapes have, and that are shorter stored once as texts.
///
/// They are numbered before dedup's strings, which could otherwise make every reference to them
/// longer and so enlarge the message.
pub(super) struct SharedKeys<'a> {
    pub(super) texts: Vec<&'a str>,
    numbers: HashMap<&'a str, usize>,
}

impl<'a> SharedKeys<'a> {
    #[inline]
    pub(super) fn of(keys: &'a Keys) -> Option<Self> {
        (keys.new_shapes.len() > FEW_SHAPES).then(|| Self::find(keys))
    }

    fn find(keys: &'a Keys) -> Self {
        let all_keys = || keys.new_shapes.iter().flat_map(|&shape| keys.keys_backwards(shape));
        let mut uses: HashMap<&str, usize> = HashMap::new();
        all_keys().for_each(|key| *uses.entry(key).or_default() += 1);

        let mut shared = Self { texts: Vec::new(), numbers: HashMap::new() };
        for key in all_keys() {
            let Some(uses) = uses.remove(key) else { continue };
            let number = keys.text_count + shared.texts.len();
            if (uses - 1) * (1 + key.len()) > uses * varint::len(number << 1) {
                shared.texts.push(key);
                shared.numbers.insert(key, number);
            }
        }
        shared
    }
}

//! Writes the table of texts and shapes that follows the body.

use alloc::vec::Vec;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::keys::{Keys, NodeId, widen};
use crate::self_describing::fingerprint::Fingerprint;
use crate::wire::{raw, varint};

/// With more shapes than this, it is worth looking for keys that they share.
const FEW_SHAPES: usize = 16;

/// Appends what `keys` has learnt, with the `repeated` entries that dedup made.
#[inline]
pub(super) fn write(
    out: &mut Vec<u8>,
    keys: &mut Keys,
    shared: Option<&SharedKeys>,
    repeated: &[u8],
) {
    for &node in keys.new_texts.iter().chain(shared.map_or(&[][..], |shared| &shared.texts)) {
        write_text(out, keys.key(node).as_bytes());
    }
    raw::extend_short(out, repeated);
    if let Some(shared) = shared {
        return shared.write_shapes(out, keys);
    }
    for index in 0..keys.new_shapes.len() {
        let shape = keys.new_shapes[index];
        keys.write_entry(shape, out, |keys, out| spell_shape(out, keys, shape));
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

#[inline(never)]
fn spell_shape(out: &mut Vec<u8>, keys: &Keys, shape: NodeId) {
    let backwards = Vec::from_iter(keys.nodes_backwards(shape));
    varint::push(out, backwards.len() << 1);
    backwards.iter().rev().for_each(|&node| write_text(out, keys.key(node).as_bytes()));
}

/// One of the different keys that the shapes have.
struct Key {
    /// A node that has it.
    node: NodeId,
    uses: u32,
    /// Its number in the table, if it is stored there.
    number: Option<u32>,
}

/// The keys that several shapes have, and that are shorter stored once as texts.
///
/// They are numbered before dedup's strings, which could otherwise make every reference to them
/// longer and so enlarge the message.
pub(super) struct SharedKeys {
    pub(super) texts: Vec<NodeId>,
    keys: Vec<Key>,
    /// The index in `keys` of each shape's keys, last first, and where those of each shape end.
    uses: Vec<u32>,
    ends: Vec<usize>,
}

impl SharedKeys {
    #[inline]
    pub(super) fn of(keys: &Keys) -> Option<Self> {
        (keys.new_shapes.len() > FEW_SHAPES).then(|| Self::find(keys))
    }

    fn find(trie: &Keys) -> Self {
        let (hasher, mut index) =
            (DefaultHashBuilder::default(), HashTable::with_capacity(trie.len()));
        let mut keys = Vec::<Key>::with_capacity(trie.len());
        let (mut uses, mut ends) = (Vec::with_capacity(2 * trie.len()), Vec::new());
        // Shapes share nodes, so each node's key is looked up only once.
        let mut key_of_node = alloc::vec![None; trie.len()];
        for &shape in &trie.new_shapes {
            for node in trie.nodes_backwards(shape) {
                let key = *key_of_node[node.index()].get_or_insert_with(|| {
                    let text = trie.key(node);
                    let hash = (Fingerprint::of(text).hash(text, 0, &hasher) >> 32) as u32;
                    let is_it = |&(key, other): &(u32, u32)| {
                        other == hash && trie.has_same_key(keys[key as usize].node, node)
                    };
                    match index.entry(widen(hash), is_it, |entry| widen(entry.1)) {
                        Entry::Occupied(entry) => entry.get().0,
                        Entry::Vacant(entry) => {
                            keys.push(Key { node, uses: 0, number: None });
                            entry.insert((keys.len() as u32 - 1, hash)).get().0
                        }
                    }
                });
                keys[key as usize].uses += 1;
                uses.push(key);
            }
            ends.push(uses.len());
        }

        let mut texts = Vec::new();
        for key in keys.iter_mut().filter(|key| key.uses > 1) {
            let (uses, number) = (key.uses as usize, trie.text_count + texts.len());
            if (uses - 1) * (1 + trie.key(key.node).len()) > uses * varint::len(number << 1) {
                texts.push(key.node);
                key.number = Some(number as u32);
            }
        }
        Self { texts, keys, uses, ends }
    }

    fn write_shapes(&self, out: &mut Vec<u8>, trie: &Keys) {
        let mut start = 0;
        for &end in &self.ends {
            varint::push(out, (end - start) << 1);
            for key in self.uses[start..end].iter().rev().map(|&key| &self.keys[key as usize]) {
                match key.number {
                    Some(number) => varint::push(out, (number as usize) << 1),
                    None => write_text(out, trie.key(key.node).as_bytes()),
                }
            }
            start = end;
        }
    }
}

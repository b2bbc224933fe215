//! Learns the key lists of a message, and predicts the next key from the last time.
//!
//! Key lists form a trie: a node is a key together with all keys before it. Each node remembers
//! which key followed it last, and which key began the last record in its value, so a repeated
//! shape costs one comparison a key and no hashing.

use alloc::string::String;
use alloc::vec::Vec;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

/// A longer map key is more likely data than a field's name.
const MAX_MAP_KEY_LEN: usize = 64;
/// Maps stop adding nodes here, so that unique keys cannot grow the table without end.
const MAX_NODES_FOR_MAPS: usize = 1 << 14;
/// Up to here a scan beats building a hash table, which keeps small messages cheap.
const SCAN_LIMIT: usize = 48;
const FIRST_NODES: usize = 14;
const VARIANT_SLOTS: usize = 64;
const UNNUMBERED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct NodeId(u32);

impl NodeId {
    /// The empty key list.
    pub(super) const ROOT: Self = Self(0);
    pub(super) const NONE: Self = Self(u32::MAX);

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// A key's length and both its ends. That is all of a key of up to sixteen bytes, which can then
/// be compared without a call.
#[derive(Clone, Copy, PartialEq)]
struct Fingerprint {
    len: usize,
    ends: (u64, u64),
}

impl Fingerprint {
    #[inline]
    fn of(key: &str) -> Self {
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
}

#[derive(Clone, Copy)]
struct Node {
    print: Fingerprint,
    /// The key, if it came as a `&'static str`. Equal addresses then prove equal keys.
    literal: Option<&'static str>,
    /// Otherwise, its range in `Keys::copies`.
    copy: (u32, u32),
    parent: NodeId,
    next: NodeId,
    first_inside: NodeId,
    shape: u32,
    text: u32,
    has_children: bool,
}

impl Node {
    fn new(text: &str, literal: Option<&'static str>, copy: (u32, u32), parent: NodeId) -> Self {
        let (print, next, first_inside) = (Fingerprint::of(text), NodeId::NONE, NodeId::NONE);
        let (shape, text) = (UNNUMBERED, UNNUMBERED);
        Self { print, literal, copy, parent, next, first_inside, shape, text, has_children: false }
    }

    #[inline]
    fn key<'a>(&self, copies: &'a str) -> &'a str {
        self.literal.unwrap_or_else(|| &copies[self.copy.0 as usize..self.copy.1 as usize])
    }

    #[inline]
    fn is_literal(&self, key: &'static str) -> bool {
        let address = self.literal.map_or(core::ptr::null(), str::as_ptr);
        address == key.as_ptr() && self.print.len == key.len()
    }

    #[inline]
    fn is(&self, key: &str, print: Fingerprint, copies: &str) -> bool {
        self.print == print && (key.len() <= 16 || self.key(copies) == key)
    }
}

pub(super) struct Keys {
    /// Empty until the first key, so that a message without any allocates nothing here.
    nodes: Vec<Node>,
    copies: String,
    /// Holds nodes `1..=index.len()`.
    index: HashTable<NodeId>,
    hasher: Option<DefaultHashBuilder>,
    /// Variants come in no order, so they are predicted by their index instead.
    variants: [u16; VARIANT_SLOTS],
    /// What the table must gain, in order of number.
    pub(super) new_shapes: Vec<NodeId>,
    pub(super) new_texts: Vec<NodeId>,
    pub(super) shape_count: usize,
    pub(super) text_count: usize,
}

impl Keys {
    #[inline]
    pub(super) const fn new() -> Self {
        Self {
            nodes: Vec::new(),
            copies: String::new(),
            index: HashTable::new(),
            hasher: None,
            variants: [0; VARIANT_SLOTS],
            new_shapes: Vec::new(),
            new_texts: Vec::new(),
            shape_count: 0,
            text_count: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.copies.clear();
        self.index.clear();
        self.variants = [0; VARIANT_SLOTS];
        self.new_shapes.clear();
        self.new_texts.clear();
        (self.shape_count, self.text_count) = (0, 0);
    }

    /// The key that began the last record in the value of `place`.
    #[inline]
    pub(super) fn first_guess(&self, place: NodeId) -> NodeId {
        self.nodes.get(place.index()).map_or(NodeId::NONE, |node| node.first_inside)
    }

    /// If `guess` is `key`, the guess after it.
    #[inline]
    pub(super) fn confirm_static(&self, guess: NodeId, key: &'static str) -> Option<NodeId> {
        self.nodes.get(guess.index()).filter(|node| node.is_literal(key)).map(|node| node.next)
    }

    #[inline]
    pub(super) fn confirm(&self, guess: NodeId, key: &str) -> Option<NodeId> {
        let node = self.nodes.get(guess.index())?;
        node.is(key, Fingerprint::of(key), &self.copies).then_some(node.next)
    }

    /// After a wrong guess: the node for `key` after `parent`, and the guess after that.
    #[inline(never)]
    pub(super) fn learn(
        &mut self,
        parent: NodeId,
        place: NodeId,
        key: &'static str,
    ) -> (NodeId, NodeId) {
        let node = self.intern(parent, key, Some(key));
        self.remember(parent, place, node)
    }

    /// Like [`learn`](Self::learn) for a map's key, which may be refused.
    #[inline(never)]
    pub(super) fn learn_if_room(
        &mut self,
        parent: NodeId,
        place: NodeId,
        key: &str,
    ) -> Option<(NodeId, NodeId)> {
        let node = match key.len() {
            len if len > MAX_MAP_KEY_LEN => return None,
            _ if self.nodes.len() >= MAX_NODES_FOR_MAPS => self.find(parent, key)?,
            _ => self.intern(parent, key, None),
        };
        Some(self.remember(parent, place, node))
    }

    #[inline]
    fn remember(&mut self, parent: NodeId, place: NodeId, node: NodeId) -> (NodeId, NodeId) {
        match parent {
            NodeId::ROOT => self.nodes[place.index()].first_inside = node,
            _ => self.nodes[parent.index()].next = node,
        }
        (node, self.nodes[node.index()].next)
    }

    /// The node whose only key is `variant`.
    #[inline]
    pub(super) fn variant(&mut self, enum_name: &str, index: u32, variant: &'static str) -> NodeId {
        let slot = (index as usize).wrapping_add(13 * enum_name.len()) % VARIANT_SLOTS;
        let guess = NodeId(self.variants[slot].into());
        match self.confirm_static(guess, variant) {
            Some(_) => guess,
            None => self.learn_variant(slot, variant),
        }
    }

    #[inline(never)]
    fn learn_variant(&mut self, slot: usize, variant: &'static str) -> NodeId {
        let node = self.intern(NodeId::ROOT, variant, Some(variant));
        self.variants[slot] = node.0.try_into().unwrap_or(0);
        node
    }

    #[inline]
    fn ensure_root(&mut self) {
        if self.nodes.is_empty() {
            self.nodes.reserve(FIRST_NODES);
            self.nodes.push(Node::new("", None, (0, 0), NodeId::NONE));
        }
    }

    /// `literal` is `text` again, if that is static.
    #[inline]
    fn intern(&mut self, parent: NodeId, text: &str, literal: Option<&'static str>) -> NodeId {
        self.ensure_root();
        if core::mem::replace(&mut self.nodes[parent.index()].has_children, true)
            && let Some(found) = self.find(parent, text)
        {
            let node = &mut self.nodes[found.index()];
            node.literal = literal.or(node.literal);
            return found;
        }
        let start = self.copies.len() as u32;
        if literal.is_none() {
            self.copies.push_str(text);
        }
        self.nodes.push(Node::new(text, literal, (start, self.copies.len() as u32), parent));
        NodeId(self.nodes.len() as u32 - 1)
    }

    fn find(&mut self, parent: NodeId, key: &str) -> Option<NodeId> {
        let Self { nodes, copies, index, hasher, .. } = self;
        let print = Fingerprint::of(key);
        let matches = |node: &Node| node.parent == parent && node.is(key, print, copies);
        if nodes.len() <= SCAN_LIMIT {
            return nodes.iter().position(matches).map(|index| NodeId(index as u32));
        }
        let hasher = hasher.get_or_insert_default();
        let hash_of = |id: &NodeId| {
            hasher.hash_one((nodes[id.index()].parent, nodes[id.index()].key(copies)))
        };
        for id in (index.len() as u32 + 1..nodes.len() as u32).map(NodeId) {
            index.insert_unique(hash_of(&id), id, hash_of);
        }
        index.find(hasher.hash_one((parent, key)), |id| matches(&nodes[id.index()])).copied()
    }

    #[inline]
    pub(super) fn known_shape(&self, node: NodeId) -> Option<usize> {
        self.nodes
            .get(node.index())
            .filter(|node| node.shape != UNNUMBERED)
            .map(|node| node.shape as usize)
    }

    /// The number of the shape that ends at `node`.
    #[inline]
    pub(super) fn shape(&mut self, node: NodeId) -> usize {
        self.ensure_root();
        let slot = &mut self.nodes[node.index()].shape;
        number(slot, node, &mut self.shape_count, &mut self.new_shapes)
    }

    /// The number of `node`'s key as a text in the table.
    #[inline]
    pub(super) fn text(&mut self, node: NodeId) -> usize {
        number(&mut self.nodes[node.index()].text, node, &mut self.text_count, &mut self.new_texts)
    }

    pub(super) fn key(&self, node: NodeId) -> &str {
        self.nodes[node.index()].key(&self.copies)
    }

    pub(super) fn is_first(&self, node: NodeId) -> bool {
        self.nodes[node.index()].parent == NodeId::ROOT
    }

    /// The keys of the shape that ends at `node`, last first.
    #[inline]
    pub(super) fn keys_backwards(&self, mut node: NodeId) -> impl Iterator<Item = &str> {
        core::iter::from_fn(move || {
            let current = (node != NodeId::ROOT).then(|| &self.nodes[node.index()])?;
            node = current.parent;
            Some(current.key(&self.copies))
        })
    }

    /// Takes on the next shape of an existing table, so that a value written into its message
    /// reuses it. One that would pass the caps is only counted.
    pub(super) fn adopt_shape(&mut self, keys: &[&str]) {
        if let Some(node) = self.adopt(keys) {
            self.nodes[node.index()].shape = self.shape_count as u32;
        }
        self.shape_count += 1;
    }

    pub(super) fn adopt_text(&mut self, text: &str) {
        if let Some(node) = self.adopt(&[text]) {
            self.nodes[node.index()].text = self.text_count as u32;
        }
        self.text_count += 1;
    }

    fn adopt(&mut self, keys: &[&str]) -> Option<NodeId> {
        self.ensure_root();
        keys.iter().try_fold(NodeId::ROOT, |parent, key| {
            let fits =
                key.len() <= 16 * MAX_MAP_KEY_LEN && self.nodes.len() < 16 * MAX_NODES_FOR_MAPS;
            fits.then(|| self.intern(parent, key, None))
        })
    }
}

#[inline]
fn number(slot: &mut u32, node: NodeId, count: &mut usize, new: &mut Vec<NodeId>) -> usize {
    if *slot == UNNUMBERED {
        *slot = *count as u32;
        *count += 1;
        if new.is_empty() {
            new.reserve(16);
        }
        new.push(node);
    }
    *slot as usize
}

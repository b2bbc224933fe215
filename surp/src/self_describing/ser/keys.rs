//! Learns the key lists of a message, and predicts the next key from the last time.
//!
//! Key lists form a trie: a node is a key together with all keys before it. Each node remembers
//! which key followed it last, and which key began the last record in its value, so a repeated
//! shape costs one comparison a key and no hashing.
//!
//! A small trie is kept for the next message, which then starts with good guesses. Only the numbers
//! of shapes and texts are cleared. A guess changes no byte, and the cap on map keys counts only the
//! nodes of this message's shapes, so the bytes never depend on an earlier message.

use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::self_describing::fingerprint::Fingerprint;
use crate::wire::raw;

/// A longer map key is more likely data than a field's name.
const MAX_MAP_KEY_LEN: usize = 64;
/// Once a message's shapes have this many nodes, maps get no new shapes. So unique keys cannot grow
/// the table without end.
const MAX_NODES_FOR_MAPS: usize = 1 << 14;
/// A larger trie is not kept for the next message.
const MAX_KEPT_NODES: usize = 1 << 12;
/// Nor is one with more bytes than this in its keys and its table entries.
const MAX_KEPT_BYTES: usize = 128 << 10;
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
    pub(super) fn index(self) -> usize {
        self.0 as usize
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
    /// The other children are in `Keys::index`.
    first_child: NodeId,
    /// The range of `Keys::entries` that spells this shape, once it has been written.
    entry: (u32, u32),
    /// Whether `Keys::counted` has this node.
    is_counted: bool,
}

impl Node {
    fn new(
        print: Fingerprint,
        literal: Option<&'static str>,
        copy: (u32, u32),
        parent: NodeId,
    ) -> Self {
        let (next, first_inside) = (NodeId::NONE, NodeId::NONE);
        let (shape, text) = (UNNUMBERED, UNNUMBERED);
        let (first_child, entry, is_counted) = (NodeId::NONE, (0, 0), false);
        Self {
            print,
            literal,
            copy,
            parent,
            next,
            first_inside,
            shape,
            text,
            first_child,
            entry,
            is_counted,
        }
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
    /// The table entries of shapes, for the next message that has them.
    entries: Vec<u8>,
    /// The nodes that are not their parent's first child, each with its hash.
    index: HashTable<(NodeId, u32)>,
    hasher: Option<DefaultHashBuilder>,
    /// Variants come in no order, so they are predicted by their index instead.
    variants: [u16; VARIANT_SLOTS],
    /// What the table must gain, in order of number.
    pub(super) new_shapes: Vec<NodeId>,
    pub(super) new_texts: Vec<NodeId>,
    pub(super) shape_count: usize,
    pub(super) text_count: usize,
    /// How many nodes the first `counted_shapes` of `new_shapes` have, and those that were adopted.
    /// They are counted only once the trie is so large that the cap could apply.
    counted: usize,
    counted_shapes: usize,
}

impl Keys {
    #[inline]
    pub(super) const fn new() -> Self {
        Self {
            nodes: Vec::new(),
            copies: String::new(),
            entries: Vec::new(),
            index: HashTable::new(),
            hasher: None,
            variants: [0; VARIANT_SLOTS],
            new_shapes: Vec::new(),
            new_texts: Vec::new(),
            shape_count: 0,
            text_count: 0,
            counted: 0,
            counted_shapes: 0,
        }
    }

    /// Gets ready for the next message.
    #[inline]
    pub(super) fn clear(&mut self) {
        if self.nodes.len() > MAX_KEPT_NODES
            || self.copies.len() + self.entries.len() > MAX_KEPT_BYTES
        {
            *self = Self::new();
        }
        self.take_back(0, 0);
    }

    /// Forgets the numbers of all but the first `shapes` and `texts`.
    #[inline]
    pub(super) fn take_back(&mut self, shapes: usize, texts: usize) {
        for shape in &self.new_shapes[shapes..] {
            self.nodes[shape.index()].shape = UNNUMBERED;
        }
        for text in &self.new_texts[texts..] {
            self.nodes[text.index()].text = UNNUMBERED;
        }
        self.new_shapes.truncate(shapes);
        self.new_texts.truncate(texts);
        (self.shape_count, self.text_count) = (shapes, texts);
        self.counted_shapes = self.counted_shapes.min(shapes);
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

    /// Like [`confirm_static`](Self::confirm_static), for a map's key that is sure not to be refused.
    #[inline]
    pub(super) fn confirm(&self, guess: NodeId, key: &str) -> Option<NodeId> {
        let node = self.nodes.get(guess.index())?;
        let is_allowed = key.len() <= MAX_MAP_KEY_LEN
            && (self.nodes.len() < MAX_NODES_FOR_MAPS || node.is_counted);
        (is_allowed && node.is(key, Fingerprint::of(key), &self.copies)).then_some(node.next)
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
            _ if self.nodes.len() >= MAX_NODES_FOR_MAPS && self.is_full() => {
                let found = self.find(parent, key, Fingerprint::of(key)).ok();
                found.filter(|node| self.nodes[node.index()].is_counted)?
            }
            _ => self.intern(parent, key, None),
        };
        Some(self.remember(parent, place, node))
    }

    /// Whether the shapes of this message have reached the cap.
    fn is_full(&mut self) -> bool {
        while let Some(&shape) = self.new_shapes.get(self.counted_shapes) {
            self.count(shape);
            self.counted_shapes += 1;
        }
        self.counted >= MAX_NODES_FOR_MAPS
    }

    /// Counts `node` and those before it, unless they have been.
    fn count(&mut self, mut node: NodeId) {
        while node != NodeId::ROOT
            && !core::mem::replace(&mut self.nodes[node.index()].is_counted, true)
        {
            (self.counted, node) = (self.counted + 1, self.nodes[node.index()].parent);
        }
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
            self.nodes.push(Node::new(Fingerprint::of(""), None, (0, 0), NodeId::NONE));
        }
    }

    /// The child of `parent` for `text`. `literal` is `text` again, if that is static.
    #[inline]
    fn intern(&mut self, parent: NodeId, text: &str, literal: Option<&'static str>) -> NodeId {
        self.ensure_root();
        let (print, new) = (Fingerprint::of(text), NodeId(self.nodes.len() as u32));
        match self.find(parent, text, print) {
            Ok(found) => {
                let node = &mut self.nodes[found.index()];
                node.literal = literal.or(node.literal);
                return found;
            }
            Err(None) => self.nodes[parent.index()].first_child = new,
            Err(Some(hash)) => {
                _ = self.index.insert_unique(widen(hash), (new, hash), |entry| widen(entry.1))
            }
        }
        let start = self.copies.len() as u32;
        if literal.is_none() {
            self.copies.push_str(text);
        }
        self.nodes.push(Node::new(print, literal, (start, self.copies.len() as u32), parent));
        new
    }

    /// The child of `parent` for `key`. If there is none, this gives the hash that it would have in
    /// the index, unless it would be the first. Most keys of a dictionary are, and are never hashed.
    #[inline]
    fn find(
        &mut self,
        parent: NodeId,
        key: &str,
        print: Fingerprint,
    ) -> Result<NodeId, Option<u32>> {
        let Self { nodes, copies, index, hasher, .. } = self;
        let first = nodes[parent.index()].first_child;
        match nodes.get(first.index()) {
            None => return Err(None),
            Some(node) if node.is(key, print, copies) => return Ok(first),
            Some(_) => {}
        }
        let hash = (print.hash(key, parent.0, hasher.get_or_insert_default()) >> 32) as u32;
        let is_it = |&(id, other): &(NodeId, u32)| {
            other == hash
                && nodes[id.index()].parent == parent
                && nodes[id.index()].is(key, print, copies)
        };
        index.find(widen(hash), is_it).map(|entry| entry.0).ok_or(Some(hash))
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

    #[inline]
    pub(super) fn key(&self, node: NodeId) -> &str {
        self.nodes[node.index()].key(&self.copies)
    }

    pub(super) fn is_first(&self, node: NodeId) -> bool {
        self.nodes[node.index()].parent == NodeId::ROOT
    }

    /// The nodes of the shape that ends at `node`, last first.
    #[inline]
    pub(super) fn nodes_backwards(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let all = core::iter::successors(Some(node), |node| {
            self.nodes.get(node.index()).map(|it| it.parent)
        });
        all.take_while(|&node| node != NodeId::ROOT)
    }

    #[inline]
    pub(super) fn has_same_key(&self, one: NodeId, other: NodeId) -> bool {
        let print = self.nodes[other.index()].print;
        self.nodes[one.index()].print == print
            && (print.len <= 16 || self.key(one) == self.key(other))
    }

    /// How many nodes there are.
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Appends the table entry of the shape that ends at `node`, which `spell` writes the first time.
    #[inline]
    pub(super) fn write_entry(
        &mut self,
        node: NodeId,
        out: &mut Vec<u8>,
        spell: impl FnOnce(&Self, &mut Vec<u8>),
    ) {
        let (start, end) = self.nodes[node.index()].entry;
        if start < end {
            return raw::extend_short(out, &self.entries[start as usize..end as usize]);
        }
        let (written, start) = (out.len(), self.entries.len());
        spell(self, out);
        if start + out.len() - written <= MAX_KEPT_BYTES {
            self.entries.extend_from_slice(&out[written..]);
            self.nodes[node.index()].entry = (start as u32, self.entries.len() as u32);
        }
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
        keys.iter()
            .try_fold(NodeId::ROOT, |parent, key| {
                let fits =
                    key.len() <= 16 * MAX_MAP_KEY_LEN && self.nodes.len() < 16 * MAX_NODES_FOR_MAPS;
                fits.then(|| self.intern(parent, key, None))
            })
            .inspect(|&node| self.count(node))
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

/// A table uses both ends of a hash.
#[inline]
pub(super) fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

//! Builds one message that holds a list, an item at a time, and takes back an item that fails.

use serde_core::Serialize;

use super::encoder::Encoder;
use super::keys::NodeId;
use crate::self_describing::heads::LONG_LIST;
use crate::wire::limits::Nesting;
use crate::wire::varint;
use crate::{Options, Result};

/// Room for the count of items, which is known last.
const COUNT_ROOM: usize = 3;
const MAX_ITEMS: usize = (1 << (7 * COUNT_ROOM)) - 1;
/// No length or number in a message under 32 GiB takes more.
const NUMBER_BOUND: usize = 5;

pub(crate) struct Batch {
    encoder: Encoder,
    count_at: usize,
    /// The state after the last whole item.
    kept: Progress,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    items: usize,
    body_len: usize,
    shapes: usize,
    texts: usize,
    table_bound: usize,
}

impl Batch {
    #[inline]
    pub(crate) fn new(options: Options) -> Self {
        let encoder = Encoder::new(options);
        let mut batch = Self { encoder, count_at: 0, kept: Progress::default() };
        batch.clear();
        batch
    }

    /// Starts the next message.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.encoder.clear();
        self.encoder.begin();
        let out = &mut self.encoder.out;
        out.push(LONG_LIST);
        self.count_at = out.len();
        out.extend([0; COUNT_ROOM]);
        self.kept = Progress { body_len: out.len(), ..Progress::default() };
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.kept.items
    }

    /// Whether the message must be sealed and cleared before it is given another item.
    #[inline]
    pub(crate) fn is_full(&mut self, target_size: usize) -> bool {
        self.take_back_unkept();
        self.kept.items == MAX_ITEMS || self.size_bound(&self.kept) >= target_size
    }

    /// Adds `item`, unless it fails or `check_size` refuses the most that the message could then
    /// take.
    #[inline]
    pub(crate) fn push<T: Serialize + ?Sized>(
        &mut self,
        item: &T,
        check_size: impl FnOnce(usize) -> Result<()>,
    ) -> Result<()> {
        self.encoder.nesting = Nesting::new(&self.encoder.options);
        (self.encoder.place, self.encoder.failure) = (NodeId::ROOT, None);
        self.encoder.enter()?;
        item.serialize(&mut self.encoder)?;
        self.encoder.nesting.leave();
        self.encoder.require_whole()?;

        let progress = self.progress();
        check_size(self.size_bound(&progress))?;
        self.kept = progress;
        Ok(())
    }

    /// Ends the message, which holds every item that was pushed with success.
    #[inline]
    pub(crate) fn seal(&mut self) -> Result<&[u8]> {
        self.take_back_unkept();
        (self.encoder.nesting.depth, self.encoder.failure) = (0, None);
        varint::fill(&mut self.encoder.out[self.count_at..][..COUNT_ROOM], self.kept.items);
        self.encoder.seal()
    }

    #[inline]
    fn progress(&self) -> Progress {
        let keys = &self.encoder.keys;
        let mut table_bound = self.kept.table_bound;
        for &shape in &keys.new_shapes[self.kept.shapes..] {
            let key_bounds =
                keys.nodes_backwards(shape).map(|node| NUMBER_BOUND + keys.key(node).len());
            table_bound += NUMBER_BOUND + key_bounds.sum::<usize>();
        }
        for &text in &keys.new_texts[self.kept.texts..] {
            table_bound += NUMBER_BOUND + keys.key(text).len();
        }
        Progress {
            items: self.kept.items + 1,
            body_len: self.encoder.out.len(),
            shapes: keys.new_shapes.len(),
            texts: keys.new_texts.len(),
            table_bound,
        }
    }

    #[inline]
    fn size_bound(&self, progress: &Progress) -> usize {
        let late_numbers = self.encoder.insertions.len() + 1;
        progress.body_len + progress.table_bound + late_numbers * NUMBER_BOUND
    }

    /// Runs before each next step, not when an item fails, so that it follows a panic too.
    #[inline]
    fn take_back_unkept(&mut self) {
        let Progress { body_len, shapes, texts, .. } = self.kept;
        self.encoder.keys.take_back(shapes, texts);
        if self.encoder.out.len() > body_len {
            self.encoder.truncate(body_len);
        }
    }
}

//! Hands a list's items to a visitor.

use serde_core::de::{self, DeserializeSeed, Visitor};

use super::by_ref::ByRef;
use super::decoder::Decoder;
use super::run::{Run, WholeRun};
use crate::self_describing::heads;
use crate::wire::limits;
use crate::{Error, ErrorKind, Result};

impl<'de> Decoder<'de> {
    /// Visits the list of `count` items whose head was just read.
    #[inline]
    pub(super) fn visit_list<V: Visitor<'de>>(
        &mut self,
        count: usize,
        visitor: V,
    ) -> Result<V::Value> {
        if count == 0 || !matches!(self.input.peek(), Some(heads::BOOL_RUN..)) {
            return self.visit_items(count, visitor);
        }
        let run = self.or_poison(|this| {
            this.nesting.enter()?;
            this.nesting.leave();
            Run::read(&mut this.input, count)
        })?;
        self.visit_run(run, visitor)
    }

    #[inline]
    pub(super) fn visit_run<V: Visitor<'de>>(&mut self, run: Run, visitor: V) -> Result<V::Value> {
        let mut items = WholeRun {
            data: self.input.data,
            run,
            next: 0,
            budget: self.budget,
            is_over_budget: false,
            is_readable: self.is_readable,
        };
        let result = visitor.visit_seq(ByRef(&mut items));
        self.budget = items.budget;
        if items.is_over_budget {
            return Err(self.poison(limits::over_budget()));
        }
        if items.next < run.count && result.is_ok() {
            return Err(unread(items.next, run.count));
        }
        result
    }

    #[inline]
    pub(super) fn visit_items<V: Visitor<'de>>(
        &mut self,
        count: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.or_poison(|this| this.nesting.enter())?;
        let mut items = Items { decoder: self, count, next: 0, run: Run::default(), run_end: 0 };
        let mut result = visitor.visit_seq(ByRef(&mut items));
        let Items { next, run_end, .. } = items;
        if next < count {
            let left = count - next.max(run_end);
            _ = self.or_poison(|this| this.skip_items(left, left));
            result = result.and_then(|_| Err(unread(next, count)));
        }
        self.nesting.leave();
        result
    }
}

#[cold]
fn unread(read: usize, count: usize) -> Error {
    Error::new(ErrorKind::InvalidLength, format_args!("expected {read} items, found {count}"))
}

/// A list of headed items, with any runs among them.
struct Items<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    count: usize,
    next: usize,
    /// The last run met, which holds the items before `run_end`.
    run: Run,
    run_end: usize,
}

impl<'de> Items<'_, 'de> {
    #[inline(never)]
    fn item_in_run<S: DeserializeSeed<'de>>(&mut self, index: usize, seed: S) -> Result<S::Value> {
        if index >= self.run_end {
            self.run =
                self.decoder.or_poison(|this| Run::read(&mut this.input, self.count - index))?;
            self.run_end = index + self.run.count;
        }
        let index_in_run = index + self.run.count - self.run_end;
        self.run.item(self.decoder.input.data, index_in_run, self.decoder.is_readable, seed)
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let index = self.next;
        if index == self.count {
            return Ok(None);
        }
        self.next += 1;
        self.decoder.or_poison(|this| this.budget.spend(size_of::<S::Value>()))?;
        let item = if index < self.run_end || Run::is_next(&self.decoder.input) {
            self.item_in_run(index, seed)
        } else {
            self.decoder.value(seed)
        };
        match item {
            Ok(item) => Ok(Some(item)),
            Err(error) => Err(error.in_item(index)),
        }
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        self.decoder.size_hint(self.count - self.next)
    }
}

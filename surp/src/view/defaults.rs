//! Keeps default values as bytes, so that a view of a missing field has something to borrow.

use alloc::vec::Vec;

use super::cell::Cell;
use crate::columns::{Writer, heads};
use crate::typed::describe::{Field, WriteDefault};
use crate::wire::input::Input;
use crate::wire::raw::Forever;
use crate::{Options, Result};

/// A list that only grows, by at most one entry for each default in the program.
struct Kept {
    write: WriteDefault,
    column: Vec<u8>,
    next: Forever<Kept>,
}

static FIRST: Forever<Kept> = Forever::new();

#[inline]
pub(crate) fn default_cell(write: WriteDefault, options: &Options) -> Result<Cell<'static>> {
    let mut slot = &FIRST;
    loop {
        let kept = slot.get_or_try_init(|| {
            let mut writer = Writer::new(Vec::new(), &Options::new());
            write(&mut writer).map(|()| Kept { write, column: writer.out, next: Forever::new() })
        })?;
        // Functions that share an address do the same, and one with two only gets two entries.
        if core::ptr::fn_addr_eq(kept.write, write) {
            return Cell::root(Input { data: &kept.column, pos: 0 }, options);
        }
        slot = &kept.next;
    }
}

impl<'a> Cell<'a> {
    /// Like [`child`](Self::child), with the field's default in place of a missing one.
    #[inline]
    pub(crate) fn child_or_default(&self, field: &Field) -> Result<Self> {
        match (self.child(field.label.id)?, field.default) {
            (child, Some(default)) if child.head() == heads::ABSENT => {
                default_cell(default, &self.options)
            }
            (child, _) => Ok(child),
        }
    }
}

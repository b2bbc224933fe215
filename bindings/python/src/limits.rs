//! The limits that every call takes.

use surp::{ErrorKind, Options};

use crate::error::{Fault, STACK_IS_FULL};

pub(crate) const MAX_DEPTH: usize = 256;

/// Setting any limit makes Surp measure the thread's stack from the first level on, which matters
/// because `threading.stack_size` allows as little as 32 KiB.
const MAX_STACK: usize = 2 << 20;

pub(crate) fn options(max_depth: usize, max_alloc: Option<usize>) -> Options {
    let options = Options::new().max_depth(max_depth).max_stack(MAX_STACK);
    max_alloc.map_or(options, |bytes| options.max_alloc(bytes))
}

/// For recursion that Surp's own guard does not see. The reserve lets a leaf call Python.
pub(crate) fn check_stack() -> Result<(), Fault> {
    const RESERVE: usize = 12 << 10;
    match stacker::remaining_stack() {
        Some(..RESERVE) => Err(Fault::new(ErrorKind::DepthLimit, STACK_IS_FULL)),
        _ => Ok(()),
    }
}

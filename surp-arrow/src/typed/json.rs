//! Prints a row as JSON, where no Arrow type can hold it.

use std::io::{self, Write};

use surp::ErrorKind;
use surp::arrays::Array;
use surp::schema::Type;
use surp_json::Cell;

use super::node::without_options;
use crate::{Error, Result};

/// Names cost nothing in a block, so this bounds what one can print to.
const MAX_TEXT: usize = 1 << 30;

pub(super) fn write_json(array: &Array, row: usize, ty: Type<'_>, out: &mut Vec<u8>) -> Result<()> {
    let cell = Cell::new(array, row, Some(without_options(ty))).for_json();
    serde_json::to_writer(Bounded(out), &cell).map_err(|error| {
        let kind = if error.is_io() { ErrorKind::MemoryLimit } else { ErrorKind::InvalidValue };
        Error::new(kind, error)
    })
}

struct Bounded<'a>(&'a mut Vec<u8>);

impl Write for Bounded<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() > MAX_TEXT {
            return Err(io::Error::other("a column of one batch takes more than 1 GiB as JSON"));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

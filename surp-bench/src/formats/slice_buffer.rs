//! A reused buffer for formats that are fastest when they write into a slice.

use anyhow::Result;

/// Grows until a message fits. That happens in a job's first run, before any timing.
#[derive(Default)]
pub struct SliceBuffer(Vec<u8>);

impl SliceBuffer {
    /// `write` gives the length of its message, or `None` if it needs more space.
    pub fn fill(
        &mut self,
        mut write: impl FnMut(&mut [u8]) -> Result<Option<usize>>,
    ) -> Result<&[u8]> {
        loop {
            match write(&mut self.0)? {
                Some(len) => return Ok(&self.0[..len]),
                None => self.grow(),
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.0.resize((2 * self.0.len()).max(1024), 0);
    }
}

//! The switch for `dedup`. Only this file names the code that finds repeated strings, so a program
//! that never asks for that does not link it.

use crate::options::{Dedup, Options};

impl Options {
    /// Stores repeated strings once. Off by default.
    ///
    /// Writing takes longer. The message never grows, and its strings still borrow.
    #[inline]
    pub const fn dedup(mut self, enabled: bool) -> Self {
        const CODE: &Dedup = &Dedup {
            #[cfg(feature = "derive")]
            in_column: crate::columns::prefer_dictionary,
            #[cfg(feature = "serde")]
            in_body: crate::self_describing::ser::move_repeats_to_table,
        };
        self.dedup = if enabled { Some(CODE) } else { None };
        self
    }
}

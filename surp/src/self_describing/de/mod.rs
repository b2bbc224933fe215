//! Reads self-describing messages.

mod by_ref;
mod decoder;
mod forward;
mod integer;
mod key;
mod list;
mod lookalikes;
mod map;
mod positional;
mod remembered;
mod run;
pub mod scan;
mod skip;
mod table;
mod value;
mod variant;
mod vector;

use core::fmt;

pub(crate) use self::decoder::{Decoder, MapHead, Token, key_segment};
use self::forward::forward_to_decoder;
pub(crate) use self::run::Run;
pub(crate) use self::skip::fixed_len;
pub(crate) use self::table::Table;
use crate::{Options, Result};

/// A `serde::Deserializer` over one message, for seeds and adapters.
/// [`from_slice`](crate::from_slice) is the short way.
///
/// ```
/// use serde::Deserialize;
///
/// let bytes = surp::to_vec(&(1, "one"))?;
/// let mut deserializer = surp::Deserializer::new(&bytes)?;
/// let pair = <(u8, &str)>::deserialize(&mut deserializer)?;
/// deserializer.end()?;
///
/// assert_eq!(pair, (1, "one"));
/// # Ok::<(), surp::Error>(())
/// ```
pub struct Deserializer<'de>(Decoder<'de>);

impl<'de> Deserializer<'de> {
    /// Checks that `bytes` are one whole message, and reads its table.
    pub fn new(bytes: &'de [u8]) -> Result<Self> {
        Options::new().deserializer(bytes)
    }

    /// Checks that the whole value was read and was sound. Do not trust a value without this.
    pub fn end(self) -> Result<()> {
        self.0.end()
    }

    fn read<T>(&mut self, read: impl FnOnce(&mut Decoder<'de>) -> Result<T>) -> Result<T> {
        self.0.nesting.rebase();
        let value = self.0.read_with(read)?;
        self.0.check_bounds().map(|()| value)
    }
}

impl Options {
    /// Like [`Deserializer::new`], with these limits.
    ///
    /// ```
    /// let bytes = surp::to_vec(&7)?;
    /// let mut deserializer = surp::Options::new().max_depth(4).deserializer(&bytes)?;
    /// assert_eq!(<u8 as serde::Deserialize>::deserialize(&mut deserializer)?, 7);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn deserializer<'de>(&self, bytes: &'de [u8]) -> Result<Deserializer<'de>> {
        self.decoder(bytes).map(Deserializer)
    }
}

impl fmt::Debug for Deserializer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deserializer").field("offset", &self.0.input.pos).finish_non_exhaustive()
    }
}

impl<'de> serde_core::Deserializer<'de> for &mut Deserializer<'de> {
    forward_to_decoder!(deserialize_str deserialize_string deserialize_identifier);

    fn is_human_readable(&self) -> bool {
        self.0.is_readable
    }
}

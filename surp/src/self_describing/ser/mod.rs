//! Writes self-describing messages.

#[cfg(feature = "file")]
pub(crate) mod batch;
mod dedup;
mod draft;
mod encoder;
mod forward;
mod json_number;
mod kept;
mod keys;
mod list;
mod map;
mod record;
mod run;
mod scalar;
mod summary;
mod table;
mod value;
mod vector;

use alloc::vec::Vec;
use core::fmt::{self, Display};

use serde_core::Serialize;

pub(crate) use self::dedup::move_repeats_to_table;
pub(crate) use self::encoder::Encoder;
use self::forward::forward_to_encoder;
pub(crate) use self::kept::with_encoder;
use crate::{Error, ErrorKind, Options, Result};

/// A reusable `serde::Serializer` that owns its buffers.
///
/// Serialize one value into it, then [`finish`](Self::finish). The next value starts a new
/// message, also after a failure. Reuse never changes the bytes.
///
/// ```
/// use serde::Serialize;
///
/// let mut serializer = surp::Serializer::new();
/// for greeting in ["hello", "again"] {
///     greeting.serialize(&mut serializer)?;
///     let bytes: &[u8] = serializer.finish()?;
///     assert_eq!(surp::from_slice::<&str>(bytes)?, greeting);
/// }
/// # Ok::<(), surp::Error>(())
/// ```
pub struct Serializer {
    encoder: Encoder,
    has_begun: bool,
}

impl Serializer {
    /// A serializer with the default [`Options`].
    pub fn new() -> Self {
        Options::new().serializer()
    }

    /// Completes the message, and lends its bytes. Fails unless a whole value was written since
    /// the last call, so a value that failed never yields the message before it. An error that
    /// was dropped on the way is repeated here.
    pub fn finish(&mut self) -> Result<&[u8]> {
        self.end_value()?;
        self.encoder.seal()
    }

    /// Like [`finish`](Self::finish), but gives the buffer away.
    pub fn into_vec(mut self) -> Result<Vec<u8>> {
        self.end_value()?;
        self.encoder.seal_and_take()
    }

    fn end_value(&mut self) -> Result<()> {
        let has_begun = core::mem::take(&mut self.has_begun);
        if has_begun {
            Ok(())
        } else {
            Err(Error::new(ErrorKind::Custom, "no value has been serialized"))
        }
    }

    fn encoder(&mut self) -> Result<&mut Encoder> {
        if self.has_begun && self.encoder.is_whole() {
            let message = "a message holds one value; call `finish` before serializing the next";
            return Err(Error::new(ErrorKind::Custom, message));
        }
        self.has_begun = true;
        self.encoder.clear();
        self.encoder.begin();
        Ok(&mut self.encoder)
    }
}

impl Options {
    /// A reusable [`Serializer`] with these options.
    ///
    /// ```
    /// let mut serializer = surp::Options::new().dedup(true).serializer();
    /// serde::Serialize::serialize(&7, &mut serializer)?;
    /// assert_eq!(serializer.into_vec()?, surp::to_vec(&7)?);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn serializer(&self) -> Serializer {
        Serializer { encoder: Encoder::new(*self), has_begun: false }
    }
}

impl Default for Serializer {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Serializer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Serializer").field("has_begun", &self.has_begun).finish_non_exhaustive()
    }
}

impl<'a> serde_core::Serializer for &'a mut Serializer {
    forward_to_encoder! { 'a;
        serialize_bool(value: bool) serialize_f32(value: f32) serialize_f64(value: f64)
        serialize_u8(value: u8) serialize_u16(value: u16) serialize_u32(value: u32) serialize_u64(value: u64)
        serialize_i8(value: i8) serialize_i16(value: i16) serialize_i32(value: i32) serialize_i64(value: i64)
        serialize_char(value: char) serialize_str(value: &str)
        serialize_unit_variant(name: &'static str, index: u32, variant: &'static str)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result<()> {
        self.encoder()?.serialize_newtype_struct(name, value)
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Result<()> {
        self.encoder()?.collect_str(value)
    }

    fn is_human_readable(&self) -> bool {
        self.encoder.is_readable()
    }
}

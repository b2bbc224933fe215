//! Self-describing mode: any serde type, with each list of keys stored once.
//!
//! Methods that a type calls once for each field are forced inline only in release builds. A debug
//! build shares no stack slots, so there they would make each level of nesting many times larger.

pub(crate) mod access;
pub(crate) mod de;
mod fingerprint;
mod heads;
mod references;
mod run_edit;
pub(crate) mod ser;
mod unused_entries;

use alloc::vec::Vec;
use core::marker::PhantomData;
#[cfg(feature = "std")]
use std::io::{Read, Write};

#[cfg(feature = "std")]
use serde_core::de::DeserializeOwned;
use serde_core::{Deserialize, Serialize};

use self::de::Decoder;
use self::ser::with_encoder;
use crate::wire::buffer::copy_to;
use crate::wire::header::{self, Mode};
use crate::wire::input::Input;
use crate::{Options, Result};

/// Writes `value` as a self-describing message.
///
/// A bare message has no checksum, so a damaged one can read as another value.
///
/// ```
/// let bytes = surp::to_vec(&("answer", 42))?;
///
/// assert_eq!(surp::from_slice::<(&str, u8)>(&bytes)?, ("answer", 42));
/// # Ok::<(), surp::Error>(())
/// ```
pub fn to_vec<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    Options::new().to_vec(value)
}

/// The length of the message that [`to_vec`] gives. Finding it takes as long as writing it.
///
/// ```
/// assert_eq!(surp::serialized_len(&("ping", 7))?, surp::to_vec(&("ping", 7))?.len());
/// # Ok::<(), surp::Error>(())
/// ```
pub fn serialized_len<T: Serialize + ?Sized>(value: &T) -> Result<usize> {
    Options::new().serialized_len(value)
}

/// Writes `value` at the start of `buffer` as a self-describing message, and gives that part.
///
/// A buffer shorter than [`serialized_len`] gives
/// [`BufferTooSmall`](crate::ErrorKind::BufferTooSmall). After any error, `buffer` is as it was.
///
/// The message is built on the heap first. With `std` each thread keeps that memory, up to 64 KiB,
/// so a loop of small messages does not allocate.
///
/// ```
/// let mut packet = [0; 64];
/// let message = surp::to_slice(&("ping", 7), &mut packet)?;
///
/// assert_eq!(surp::from_slice::<(&str, u8)>(message)?, ("ping", 7));
/// # Ok::<(), surp::Error>(())
/// ```
pub fn to_slice<'a, T: Serialize + ?Sized>(
    value: &T,
    buffer: &'a mut [u8],
) -> Result<&'a mut [u8]> {
    Options::new().to_slice(value, buffer)
}

/// Writes `value` to `writer` as a self-describing message.
///
/// The message is built in memory first, so nothing is written if `value` fails to serialize.
///
/// ```
/// let mut stream = Vec::new();
/// surp::to_writer(&mut stream, "one")?;
/// assert_eq!(stream, surp::to_vec("one")?);
/// # Ok::<(), surp::Error>(())
/// ```
#[cfg(feature = "std")]
pub fn to_writer<W: Write, T: Serialize + ?Sized>(writer: W, value: &T) -> Result<()> {
    Options::new().to_writer(writer, value)
}

/// Reads a self-describing message, borrowing `&str` and `&[u8]` from it.
///
/// Bytes after the message are an error; [`take_from_slice`] returns them instead.
///
/// ```
/// assert_eq!(surp::from_slice::<&str>(&surp::to_vec("borrowed")?)?, "borrowed");
/// # Ok::<(), surp::Error>(())
/// ```
pub fn from_slice<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T> {
    Options::new().from_slice(bytes)
}

/// Reads the first self-describing message in `bytes`, and returns what follows it too.
///
/// ```
/// let bytes = [surp::to_vec("one")?, surp::to_vec("two")?].concat();
/// let (first, rest) = surp::take_from_slice::<&str>(&bytes)?;
///
/// assert_eq!((first, surp::from_slice(rest)?), ("one", "two"));
/// # Ok::<(), surp::Error>(())
/// ```
pub fn take_from_slice<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<(T, &'de [u8])> {
    Options::new().take_from_slice(bytes)
}

/// Reads one self-describing message from `reader`, and not a byte more.
///
/// A reader that is already at its end gives [`EndOfInput`](crate::ErrorKind::EndOfInput), and
/// one that ends inside the message gives [`Truncated`](crate::ErrorKind::Truncated).
///
/// `Interrupted` is tried again. `WouldBlock` and `TimedOut` are passed on before a message's first
/// byte. After that the error says that the stream's place is lost, and is never `WouldBlock`.
/// Every call that takes a reader or a writer of bare messages does the same.
///
/// ```
/// let mut stream = std::io::Cursor::new([surp::to_vec(&1)?, surp::to_vec(&2)?].concat());
/// assert_eq!(surp::from_reader::<_, u8>(&mut stream)?, 1);
/// assert_eq!(surp::from_reader::<_, u8>(&mut stream)?, 2);
/// # Ok::<(), surp::Error>(())
/// ```
#[cfg(feature = "std")]
pub fn from_reader<R: Read, T: DeserializeOwned>(reader: R) -> Result<T> {
    Options::new().from_reader(reader)
}

#[allow(clippy::wrong_self_convention, reason = "each method is named after its free function")]
impl Options {
    /// Like [`to_vec`], with these options.
    ///
    /// ```
    /// assert!(surp::Options::new().dedup(true).to_vec(&vec!["again"; 100])?.len() < 120);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn to_vec<T: Serialize + ?Sized>(&self, value: &T) -> Result<Vec<u8>> {
        with_encoder(self, |encoder| {
            value.serialize(&mut *encoder).and_then(|()| encoder.seal_to_vec())
        })
    }

    /// Like [`serialized_len`], with these options.
    pub fn serialized_len<T: Serialize + ?Sized>(&self, value: &T) -> Result<usize> {
        with_encoder(self, |encoder| {
            value.serialize(&mut *encoder)?;
            encoder.seal().map(<[u8]>::len)
        })
    }

    /// Like [`to_slice`], with these options.
    pub fn to_slice<'a, T: Serialize + ?Sized>(
        &self,
        value: &T,
        buffer: &'a mut [u8],
    ) -> Result<&'a mut [u8]> {
        with_encoder(self, |encoder| {
            value.serialize(&mut *encoder)?;
            copy_to(encoder.seal()?, buffer)
        })
    }

    /// Like [`to_writer`], with these options.
    ///
    /// ```
    /// surp::Options::new().dedup(true).to_writer(std::io::sink(), &["again"; 9])?;
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[cfg(feature = "std")]
    pub fn to_writer<W: Write, T: Serialize + ?Sized>(
        &self,
        mut writer: W,
        value: &T,
    ) -> Result<()> {
        with_encoder(self, |encoder| {
            value.serialize(&mut *encoder)?;
            crate::wire::stream::write_message(&mut writer, encoder.seal()?)
        })
    }

    /// Like [`from_slice`], with these limits.
    ///
    /// ```
    /// assert!(surp::Options::new().max_alloc(4).from_slice::<String>(&surp::to_vec("too long")?).is_err());
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn from_slice<'de, T: Deserialize<'de>>(&self, bytes: &'de [u8]) -> Result<T> {
        self.deserialize(header::open_whole(bytes, Mode::SelfDescribing)?)
    }

    /// Like [`take_from_slice`], with these limits.
    ///
    /// ```
    /// assert_eq!(surp::Options::new().take_from_slice(&surp::to_vec(&7)?)?, (7, &[][..]));
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn take_from_slice<'de, T: Deserialize<'de>>(
        &self,
        bytes: &'de [u8],
    ) -> Result<(T, &'de [u8])> {
        let input = header::open(bytes, Mode::SelfDescribing)?;
        Ok((self.deserialize(input)?, &bytes[input.data.len()..]))
    }

    /// Like [`from_reader`], with these limits.
    ///
    /// ```
    /// assert_eq!(surp::Options::new().from_reader::<_, u8>(&surp::to_vec(&7)?[..])?, 7);
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[cfg(feature = "std")]
    pub fn from_reader<R: Read, T: DeserializeOwned>(&self, reader: R) -> Result<T> {
        self.from_slice(&crate::wire::stream::read_message(reader, Mode::SelfDescribing, self)?)
    }

    #[inline]
    fn deserialize<'de, T: Deserialize<'de>>(&self, input: Input<'de>) -> Result<T> {
        let mut decoder = Decoder::new(input, self);
        decoder.read_table()?;
        let value = decoder.value(PhantomData)?;
        decoder.end()?;
        Ok(value)
    }
}

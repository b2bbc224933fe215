//! Writes and reads whole schema-mode messages.

use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::io::{Read, Write};

use super::decode::Decode;
#[cfg(feature = "std")]
use super::decode::DecodeOwned;
use super::encode::Encode;
use crate::columns::{Source, Writer};
use crate::wire::buffer::{copy_to, with_buffer};
use crate::wire::header::{self, Mode};
use crate::wire::raw;
use crate::{Options, Result};

/// Writes `value` as a schema-mode message.
///
/// A bare message has no checksum, so a damaged one can read as another value.
///
/// ```
/// #[derive(surp::Encode, surp::Decode, Debug, PartialEq)]
/// struct Point {
///     x: i32,
///     y: i32,
/// }
///
/// let bytes = surp::encode(&Point { x: 3, y: -4 })?;
///
/// assert_eq!(surp::decode::<Point>(&bytes)?, Point { x: 3, y: -4 });
/// # Ok::<(), surp::Error>(())
/// ```
pub fn encode<T: Encode + ?Sized>(value: &T) -> Result<Vec<u8>> {
    Options::new().encode(value)
}

/// Appends `value` to `out` as a schema-mode message. On an error `out` is left as it was.
#[inline]
pub fn encode_into<T: Encode + ?Sized>(value: &T, out: &mut Vec<u8>) -> Result<()> {
    Options::new().encode_into(value, out)
}

/// The length of the message that [`encode`] gives. Finding it takes as long as writing it.
///
/// ```
/// assert_eq!(surp::encoded_len(&("ping", 7))?, surp::encode(&("ping", 7))?.len());
/// # Ok::<(), surp::Error>(())
/// ```
pub fn encoded_len<T: Encode + ?Sized>(value: &T) -> Result<usize> {
    Options::new().encoded_len(value)
}

/// Writes `value` at the start of `buffer` as a schema-mode message, and gives that part.
///
/// A buffer shorter than [`encoded_len`] gives [`BufferTooSmall`](crate::ErrorKind::BufferTooSmall).
/// After any error, `buffer` is as it was.
///
/// The message is built on the heap first. With `std` each thread keeps that memory, up to 64 KiB,
/// so a loop of small messages does not allocate.
///
/// ```
/// let mut packet = [0; 64];
/// let message = surp::encode_to_slice(&("ping", 7), &mut packet)?;
/// assert_eq!(surp::decode::<(&str, u8)>(message)?, ("ping", 7));
///
/// let error = surp::encode_to_slice(&("ping", 7), &mut packet[..4]).unwrap_err();
/// assert_eq!(error.needed_len(), Some(9));
/// # Ok::<(), surp::Error>(())
/// ```
pub fn encode_to_slice<'a, T: Encode + ?Sized>(
    value: &T,
    buffer: &'a mut [u8],
) -> Result<&'a mut [u8]> {
    Options::new().encode_to_slice(value, buffer)
}

/// Writes `value` to `writer` as a schema-mode message.
///
/// The message is built in memory first, so nothing is written if `value` fails to encode.
#[cfg(feature = "std")]
pub fn encode_to_writer<W: Write, T: Encode + ?Sized>(writer: W, value: &T) -> Result<()> {
    Options::new().encode_to_writer(writer, value)
}

/// Reads a schema-mode message, borrowing `&str`, `&[u8]` and `Cow` from it.
///
/// Bytes after the message are an error; [`decode_take`] returns them instead. With
/// [`Value`](crate::Value) as `T`, any message can be read, with ids standing for names.
#[inline]
pub fn decode<'de, T: Decode<'de>>(bytes: &'de [u8]) -> Result<T> {
    Options::new().decode(bytes)
}

/// Like [`decode`], over a value that exists, whose strings, lists and boxes are used again.
///
/// Allocating is most of a fresh decode, so this is several times faster in a loop over like
/// messages. The result is always what [`decode`] gives. After an error `value` is a mix of old
/// and new parts, which can be dropped or decoded into again.
///
/// Memory is reused inside options, tuples, structs, pointers with no other owner, and a variant that
/// stays the same. Maps, sets, converted fields, and what arrays hold inside a list are built anew.
/// Skipped fields get their defaults.
///
/// ```
/// let mut names: Vec<String> = Vec::new();
///
/// for message in [surp::encode(&["Ada", "Grace"])?, surp::encode(&["Alan"])?] {
///     surp::decode_into(&message, &mut names)?;
/// }
///
/// assert_eq!(names, ["Alan"]);
/// # Ok::<(), surp::Error>(())
/// ```
#[inline]
pub fn decode_into<'de, T: Decode<'de>>(bytes: &'de [u8], value: &mut T) -> Result<()> {
    Options::new().decode_into(bytes, value)
}

/// Reads the first schema-mode message in `bytes`, and returns what follows it too.
pub fn decode_take<'de, T: Decode<'de>>(bytes: &'de [u8]) -> Result<(T, &'de [u8])> {
    Options::new().decode_take(bytes)
}

/// Reads one schema-mode message from `reader`, and not a byte more.
///
/// A reader that is already at its end gives [`EndOfInput`](crate::ErrorKind::EndOfInput), and
/// one that ends inside the message gives [`Truncated`](crate::ErrorKind::Truncated).
#[cfg(feature = "std")]
pub fn decode_from_reader<R: Read, T: DecodeOwned>(reader: R) -> Result<T> {
    Options::new().decode_from_reader(reader)
}

impl Options {
    /// Like [`encode`], with these options.
    pub fn encode<T: Encode + ?Sized>(&self, value: &T) -> Result<Vec<u8>> {
        let mut out = Vec::with_capacity(256);
        self.encode_into(value, &mut out).map(|()| out)
    }

    /// Like [`encode_into`], with these options.
    #[inline]
    pub fn encode_into<T: Encode + ?Sized>(&self, value: &T, out: &mut Vec<u8>) -> Result<()> {
        let mut buffer = BorrowedBuffer {
            keep: out.len(),
            writer: Writer::new(raw::rebuilt(core::mem::take(out)), self),
            home: out,
        };
        buffer.writer.message(
            #[inline(always)]
            |writer| value.encode_one(writer),
        )?;
        buffer.keep = buffer.writer.out.len();
        Ok(())
    }

    /// Like [`encoded_len`], with these options.
    pub fn encoded_len<T: Encode + ?Sized>(&self, value: &T) -> Result<usize> {
        with_buffer(|message| self.encode_into(value, message).map(|()| message.len()))
    }

    /// Like [`encode_to_slice`], with these options.
    pub fn encode_to_slice<'a, T: Encode + ?Sized>(
        &self,
        value: &T,
        buffer: &'a mut [u8],
    ) -> Result<&'a mut [u8]> {
        with_buffer(|message| {
            self.encode_into(value, message).and_then(|()| copy_to(message, buffer))
        })
    }

    /// Like [`encode_to_writer`], with these options.
    #[cfg(feature = "std")]
    pub fn encode_to_writer<W: Write, T: Encode + ?Sized>(
        &self,
        mut writer: W,
        value: &T,
    ) -> Result<()> {
        crate::wire::stream::write_message(&mut writer, &self.encode(value)?)
    }

    /// Like [`decode`], with these limits.
    #[inline]
    pub fn decode<'de, T: Decode<'de>>(&self, bytes: &'de [u8]) -> Result<T> {
        self.read_message(header::open_whole(bytes, Mode::Schema)?, Source::one)
    }

    /// Like [`decode_into`], with these limits. What is used again counts as if it were new.
    #[inline]
    pub fn decode_into<'de, T: Decode<'de>>(&self, bytes: &'de [u8], value: &mut T) -> Result<()> {
        self.read_message(header::open_whole(bytes, Mode::Schema)?, |source| source.one_into(value))
    }

    /// Like [`decode_take`], with these limits.
    pub fn decode_take<'de, T: Decode<'de>>(&self, bytes: &'de [u8]) -> Result<(T, &'de [u8])> {
        let input = header::open(bytes, Mode::Schema)?;
        Ok((self.read_message(input, Source::one)?, &bytes[input.data.len()..]))
    }

    /// Like [`decode_from_reader`], with these limits.
    #[cfg(feature = "std")]
    pub fn decode_from_reader<R: Read, T: DecodeOwned>(&self, reader: R) -> Result<T> {
        self.decode(&crate::wire::stream::read_message(reader, Mode::Schema, self)?)
    }
}

/// The caller's buffer, held by value for speed. It goes home even if a conversion panics.
struct BorrowedBuffer<'a> {
    writer: Writer,
    home: &'a mut Vec<u8>,
    /// How much of the buffer is whole.
    keep: usize,
}

impl Drop for BorrowedBuffer<'_> {
    #[inline]
    fn drop(&mut self) {
        self.writer.out.truncate(self.keep);
        core::mem::swap(self.home, &mut self.writer.out);
    }
}

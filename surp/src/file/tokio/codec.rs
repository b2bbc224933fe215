//! Frames bare messages, which start with their own length.

use core::fmt;
use core::marker::PhantomData;

use serde_core::Serialize;
use serde_core::de::DeserializeOwned;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{Decoder, Encoder};

use crate::wire::header::truncated;
use crate::wire::limits::default_budget;
use crate::{DecodeOwned, Encode, Error, ErrorKind, Mode, Options, Result, message_len};

const DEFAULT_MAX_LEN: usize = 16 << 20;
/// A codec faces the network, where the usual budget would let one message take 64 GiB.
const DEFAULT_MAX_ALLOC: usize = 256 << 20;

/// The options for receiving a message of `len` bytes.
#[inline]
fn capped(options: Options, len: usize) -> Options {
    let needs_cap = options.max_alloc.is_none() && default_budget(len) > DEFAULT_MAX_ALLOC;
    if needs_cap { options.max_alloc(DEFAULT_MAX_ALLOC) } else { options }
}

#[inline]
fn check_len(len: usize, max_len: usize) -> Result<()> {
    if len <= max_len {
        return Ok(());
    }
    let message = format_args!(
        "a message of {len} bytes is past the limit of {max_len}; the codec's `max_len` raises it"
    );
    Err(Error::new(ErrorKind::MemoryLimit, message))
}

/// Reserves nothing, so the buffer grows with the bytes received, not the bytes claimed.
#[inline]
fn next_message(buffer: &mut BytesMut, mode: Mode, max_len: usize) -> Result<Option<BytesMut>> {
    let Some(len) = message_len(buffer)? else { return Ok(None) };
    mode.require(buffer)?;
    check_len(len, max_len)?;
    Ok((len <= buffer.len()).then(|| buffer.split_to(len)))
}

macro_rules! codec {
    ($(#[$doc:meta])* $name:ident, $mode:ident, $owned:ident::$read:ident, $sent:ident::$write:ident) => {
        $(#[$doc])*
        ///
        /// It receives values of type `T`, and sends any type. A message that is too long is
        /// refused by its first bytes, before the rest is buffered.
        #[must_use]
        pub struct $name<T> {
            options: Options,
            max_len: usize,
            received: PhantomData<fn() -> T>,
        }

        impl<T> $name<T> {
            /// A codec with the default options, for messages of up to 16 MiB.
            #[inline]
            pub const fn new() -> Self {
                Self { options: Options::new(), max_len: DEFAULT_MAX_LEN, received: PhantomData }
            }

            /// The options for each message. Unless they set [`max_alloc`](Options::max_alloc), a
            /// message may decode to 256 MiB at most.
            #[inline]
            pub const fn options(self, options: Options) -> Self {
                Self { options, ..self }
            }

            /// How many bytes a message may take, both ways.
            #[inline]
            pub const fn max_len(self, bytes: usize) -> Self {
                Self { max_len: bytes, ..self }
            }
        }

        impl<T: $owned> Decoder for $name<T> {
            type Item = T;
            type Error = Error;

            #[inline]
            fn decode(&mut self, buffer: &mut BytesMut) -> Result<Option<T>> {
                let message = next_message(buffer, Mode::$mode, self.max_len)?;
                message.map(|message| capped(self.options, message.len()).$read(&message)).transpose()
            }

            #[inline]
            fn decode_eof(&mut self, buffer: &mut BytesMut) -> Result<Option<T>> {
                match self.decode(buffer)? {
                    None if !buffer.is_empty() => Err(truncated(buffer.len(), message_len(buffer)?)),
                    value => Ok(value),
                }
            }
        }

        impl<T, U: $sent> Encoder<U> for $name<T> {
            type Error = Error;

            #[inline]
            fn encode(&mut self, value: U, buffer: &mut BytesMut) -> Result<()> {
                let message = self.options.$write(&value)?;
                check_len(message.len(), self.max_len).map(|()| buffer.extend_from_slice(&message))
            }
        }

        impl<T> Default for $name<T> {
            #[inline]
            fn default() -> Self {
                Self::new()
            }
        }

        impl<T> Clone for $name<T> {
            #[inline]
            fn clone(&self) -> Self {
                Self { ..*self }
            }
        }

        impl<T> fmt::Debug for $name<T> {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).field("max_len", &self.max_len).finish_non_exhaustive()
            }
        }
    };
}

codec! {
    /// A `tokio_util` codec for schema-mode messages.
    SchemaCodec, Schema, DecodeOwned::decode, Encode::encode
}

codec! {
    /// A `tokio_util` codec for self-describing messages.
    SerdeCodec, SelfDescribing, DeserializeOwned::from_slice, Serialize::to_vec
}

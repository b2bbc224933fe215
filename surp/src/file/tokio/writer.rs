//! Lets a blocking writer fill memory, and sends that to an `AsyncWrite`.

use core::fmt;
use std::io;
use std::vec::Vec;

use serde_core::Serialize;
use tokio::io::{AsyncWrite, AsyncWriteExt};

use crate::file::{self, Config};
use crate::{Encode, Error, ErrorKind, Result};

/// What the blocking writer has written. Unlike a `Vec`, it reports memory that cannot be had.
struct Blocks(Vec<u8>);

impl io::Write for Blocks {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(bytes.len())?;
        self.0.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    #[inline]
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The bytes on their way out. All progress is kept here, so a wait can be cancelled.
struct Outbox<W> {
    out: W,
    bytes: Vec<u8>,
    sent: usize,
    /// How many bytes have been sent in all.
    file_len: u64,
    /// A failure may be that of an earlier write, so nothing can follow it.
    has_failed: bool,
}

impl<W: AsyncWrite + Unpin> Outbox<W> {
    fn take_from(&mut self, blocks: &mut Blocks) -> Result<()> {
        self.bytes.try_reserve(blocks.0.len()).map_err(Error::out_of_memory)?;
        self.bytes.append(&mut blocks.0);
        Ok(())
    }

    async fn send(&mut self) -> Result<()> {
        if self.has_failed {
            return Err(Error::new(ErrorKind::Io, "an earlier write to this file failed"));
        }
        while self.sent < self.bytes.len() {
            match self.out.write(&self.bytes[self.sent..]).await {
                Ok(0) => return Err(self.fail(io::ErrorKind::WriteZero.into())),
                Ok(len) => {
                    (self.sent, self.file_len) = (self.sent + len, self.file_len + len as u64)
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(self.fail(error)),
            }
        }
        self.bytes.clear();
        self.sent = 0;
        Ok(())
    }

    async fn flush(&mut self) -> Result<()> {
        self.send().await?;
        self.out.flush().await.map_err(|error| self.fail(error))
    }

    fn fail(&mut self, error: io::Error) -> Error {
        self.has_failed = true;
        error.into()
    }
}

#[cold]
fn finished() -> Error {
    Error::new(ErrorKind::Io, "this file is finished")
}

macro_rules! writer {
    ($(#[$doc:meta])* $name:ident $(<$record:ident: $bound:ident>)?) => {
        $(#[$doc])*
        ///
        /// A `write` that is cancelled has not added its record. Dropping the writer loses the
        /// records since the last [`flush`](Self::flush), and an I/O error closes it.
        pub struct $name<W $(, $record: $bound)?> {
            /// `None` once the end mark is in the outbox.
            inner: Option<file::$name<Blocks $(, $record)?>>,
            outbox: Outbox<W>,
        }

        impl<W: AsyncWrite + Unpin $(, $record: $bound)?> $name<W $(, $record)?> {
            /// Starts a file on `out`, which needs no buffering. Nothing is sent yet.
            #[inline]
            pub fn new(out: W, config: Config) -> Result<Self> {
                let outbox = Outbox { out, bytes: Vec::new(), sent: 0, file_len: 0, has_failed: false };
                Ok(Self { inner: Some(file::$name::new(Blocks(Vec::new()), config)?), outbox })
            }

            /// Ends the block, and sends and flushes all records so far.
            pub async fn flush(&mut self) -> Result<()> {
                if let Some(inner) = &mut self.inner {
                    inner.flush()?;
                    self.outbox.take_from(inner.output()?)?;
                }
                self.outbox.flush().await
            }

            /// Marks the end of the file, and flushes. If this is cancelled, call it again.
            pub async fn finish(&mut self) -> Result<()> {
                if let Some(inner) = self.inner.take() {
                    let taken = inner.finish().and_then(|mut rest| self.outbox.take_from(&mut rest));
                    taken.inspect_err(|_| self.outbox.has_failed = true)?;
                }
                self.outbox.flush().await
            }

            /// How many bytes have been sent. After a flush, that is with all records so far.
            #[inline]
            pub fn file_len(&self) -> u64 {
                self.outbox.file_len
            }

            /// The destination, to sync it or shut it down after a flush.
            #[inline]
            pub fn get_mut(&mut self) -> &mut W {
                &mut self.outbox.out
            }

            /// Sends the blocks that are complete, to make room for a record.
            async fn ready(&mut self) -> Result<&mut file::$name<Blocks $(, $record)?>> {
                let inner = self.inner.as_mut().ok_or_else(finished)?;
                self.outbox.take_from(inner.output()?)?;
                self.outbox.send().await.map(|()| inner)
            }
        }

        impl<W $(, $record: $bound)?> fmt::Debug for $name<W $(, $record)?> {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).field("inner", &self.inner).finish_non_exhaustive()
            }
        }
    };
}

writer! {
    /// The async twin of [`file::Writer`].
    Writer
}

writer! {
    /// The async twin of [`file::SchemaWriter`].
    SchemaWriter<T: Encode>
}

impl<W: AsyncWrite + Unpin> Writer<W> {
    /// Adds a record. One that fails to serialize is left out, and the writer can go on.
    pub async fn write<T: Serialize + ?Sized>(&mut self, record: &T) -> Result<()> {
        self.ready().await?.write(record)
    }
}

impl<W: AsyncWrite + Unpin, T: Encode> SchemaWriter<W, T> {
    /// Adds a record. One that fails to encode is left out, and the writer can go on.
    pub async fn write(&mut self, record: T) -> Result<()> {
        self.ready().await?.write(record)
    }

    /// As [`file::SchemaWriter::write_borrowed`].
    pub async fn write_borrowed<R: Encode>(&mut self, record: &R) -> Result<()> {
        self.ready().await?.write_borrowed(record)
    }
}

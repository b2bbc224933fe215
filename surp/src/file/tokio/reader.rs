//! Feeds a decoder from an `AsyncRead`.

use core::fmt;
use std::io::ErrorKind::{Interrupted, TimedOut, WouldBlock};

use serde_core::de::DeserializeOwned;
use tokio::io::{AsyncRead, AsyncReadExt};

use crate::file::part::{Part, ReadPart};
use crate::file::{Block, Config, Damage, Decoder, Position};
use crate::{DecodeOwned, Result};

/// The async twin of [`file::Reader`](crate::file::Reader), for a file from its start.
#[derive(Debug)]
pub struct Reader<R> {
    source: R,
    decoder: Decoder,
}

impl<R: AsyncRead + Unpin> Reader<R> {
    /// A reader for the file that `source` is at the start of. Nothing is read yet.
    pub fn new(source: R, config: Config) -> Self {
        Self { source, decoder: Decoder::new(config) }
    }

    /// As [`file::Reader::salvage`](crate::file::Reader::salvage).
    #[must_use]
    pub fn salvage(self) -> Self {
        Self { decoder: self.decoder.salvage(), ..self }
    }

    /// As [`file::Reader::damage`](crate::file::Reader::damage).
    pub fn damage(&self) -> &[Damage] {
        self.decoder.damage()
    }

    /// As [`file::Reader::next_block`](crate::file::Reader::next_block).
    pub async fn next_block(&mut self) -> Result<Option<Block<'_>>> {
        while let Some((_, room)) = self.decoder.wanted()? {
            match self.source.read(room).await {
                Ok(len) => self.decoder.received(len),
                Err(error) if error.kind() == Interrupted => {}
                Err(error) => {
                    if !matches!(error.kind(), WouldBlock | TimedOut) {
                        self.decoder.stop();
                    }
                    return Err(error.into());
                }
            }
        }
        Ok(self.decoder.take_block())
    }

    /// The records of a self-describing file.
    pub fn deserialize<T: DeserializeOwned>(self) -> Records<R, T> {
        Records {
            reader: self,
            read: |block, left| block.deserialize_part(left),
            part: Part::empty(),
        }
    }

    /// The records of a schema-mode file.
    pub fn decode<T: DecodeOwned>(self) -> Records<R, T> {
        Records { reader: self, read: |block, left| block.decode_part(left), part: Part::empty() }
    }
}

/// The async twin of [`file::Records`](crate::file::Records).
pub struct Records<R, T> {
    reader: Reader<R>,
    read: ReadPart<T>,
    part: Part<T>,
}

impl<R: AsyncRead + Unpin, T> Records<R, T> {
    /// The next record, or `None` at the end.
    pub async fn next(&mut self) -> Option<Result<T>> {
        while self.part.len() == 0 && !self.part.go_on(&self.reader.decoder, self.read) {
            match self.reader.next_block().await.transpose()? {
                Ok(block) => self.part = (self.read)(block, block.count()),
                Err(error) => return Some(Err(error)),
            }
        }
        self.part.next()
    }

    /// As [`file::Records::position`](crate::file::Records::position).
    pub fn position(&self) -> Position {
        self.part.position(self.reader.decoder.position)
    }

    /// As [`Reader::damage`].
    pub fn damage(&self) -> &[Damage] {
        self.reader.damage()
    }
}

impl<R, T> fmt::Debug for Records<R, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").field("decoder", &self.reader.decoder).finish_non_exhaustive()
    }
}

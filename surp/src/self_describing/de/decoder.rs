//! The state of a message being read, and its next token.

use serde_core::de::{DeserializeSeed, Expected, Unexpected};

use super::table::{Shape, Table};
use crate::path::Segment;
use crate::self_describing::heads::*;
use crate::wire::header::{self, Mode};
use crate::wire::input::{self, Input};
use crate::wire::limits::{Budget, Nesting};
use crate::{Error, ErrorKind, Options, Result};

pub(crate) struct Decoder<'de> {
    /// Reaches over the table too, so that wide loads stay in bounds near the body's end.
    /// [`end`](Self::end) refuses a value that strays there.
    pub(crate) input: Input<'de>,
    message: &'de [u8],
    pub(crate) body_end: usize,
    pub(crate) table: Table<'de>,
    pub(crate) nesting: Nesting,
    pub(crate) budget: Budget,
    pub(crate) is_readable: bool,
}

/// A whole scalar, or the start of a container.
pub(crate) enum Token<'de> {
    Null,
    Some,
    Bool(bool),
    U64(u64),
    I64(i64),
    U128(u128),
    I128(i128),
    F32(f32),
    F64(f64),
    Str(&'de str),
    Bytes(&'de [u8]),
    List(usize),
    Map(MapHead),
}

#[derive(Clone, Copy)]
pub(crate) struct MapHead {
    pub(crate) shape: Shape,
    /// Whether a count and pairs follow the shape's values.
    pub(crate) has_pairs: bool,
}

impl Options {
    /// A decoder at the value of the one message in `bytes`.
    #[inline]
    pub(crate) fn decoder<'de>(&self, bytes: &'de [u8]) -> Result<Decoder<'de>> {
        let mut decoder = Decoder::new(header::open_whole(bytes, Mode::SelfDescribing)?, self);
        decoder.read_table().map(|()| decoder)
    }
}

impl<'de> Decoder<'de> {
    /// A decoder for the message in `input`, which must then [`read_table`](Self::read_table).
    #[inline]
    pub(crate) fn new(input: Input<'de>, options: &Options) -> Self {
        Self {
            input,
            message: input.data,
            body_end: input.data.len(),
            table: Table::default(),
            nesting: Nesting::new(options),
            budget: Budget::new(options, input.data.len()),
            is_readable: input.data.first() != Some(&header::COMPACT_TYPES),
        }
    }

    pub(crate) fn read_table(&mut self) -> Result<()> {
        let at = self.input.pos;
        let table_len = self.input.varint()?;
        if table_len >= self.input.remaining() {
            return Err(Error::malformed("the table leaves no room for a value", at));
        }
        self.body_end = self.input.data.len() - table_len;
        let table = Input { pos: self.body_end, ..self.input };
        self.table.read(table, &mut self.budget).map_err(|error| error.at(table.pos))
    }

    /// Reads one value with `seed`, and gives its errors an offset.
    #[inline(always)]
    pub(crate) fn value<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.read_with(
            #[inline(always)]
            |this| seed.deserialize(this),
        )
    }

    #[inline(always)]
    pub(super) fn read_with<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.input.pos;
        match read(self) {
            Ok(value) if self.input.pos != start => Ok(value),
            // A type may yield a value without reading one. What follows must not slide.
            Ok(value) => self.skip_or_poison(1).map(|()| value),
            Err(error) => Err(self.value_failed(error, start)),
        }
    }

    #[cold]
    pub(super) fn value_failed(&mut self, error: Error, start: usize) -> Error {
        if self.input.pos == start {
            _ = self.skip_or_poison(1);
        }
        error.at(start)
    }

    /// Checks that the values read lie inside the body, and no error was ignored on the way.
    #[inline]
    pub(crate) fn check_bounds(&self) -> Result<()> {
        if self.is_poisoned() {
            let message = "the message is damaged or past a limit, and the type ignored that error";
            return Err(Error::malformed(message, self.input.pos.min(self.body_end)));
        }
        if self.input.pos > self.body_end {
            return Err(input::overrun(self.body_end));
        }
        Ok(())
    }

    /// Checks that the body was read to its end.
    #[inline]
    pub(crate) fn end(&self) -> Result<()> {
        self.check_bounds()?;
        if self.input.pos < self.body_end {
            let message = "the message goes on after the value that was read";
            return Err(Error::new(ErrorKind::Malformed, message).at(self.input.pos));
        }
        Ok(())
    }

    /// After an error that loses the place, makes every later read fail.
    ///
    /// A visitor may ignore an error and go on. Errors of type leave the decoder after the value
    /// at fault, so that works; after any other it must not be fed bytes from mid-value.
    #[cold]
    pub(super) fn poison(&mut self, error: Error) -> Error {
        self.input.data = &[];
        error
    }

    pub(super) fn is_poisoned(&self) -> bool {
        self.input.data.is_empty()
    }

    #[inline]
    pub(super) fn or_poison<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        step(self).map_err(|error| self.poison(error))
    }

    /// `count` as a size hint, if the bytes left back it. Visitors allocate by a hint, and each
    /// level of nesting can claim the same bytes anew, so deeper levels need more of them.
    #[inline]
    pub(super) fn size_hint(&self, count: usize) -> Option<usize> {
        let needed = count.saturating_mul(1 + self.nesting.depth / 8);
        (needed <= self.input.remaining()).then_some(count)
    }

    #[inline(always)]
    pub(super) fn text(&mut self, len: usize) -> Result<&'de str> {
        let text = self.input.text(len)?;
        self.budget.spend(len)?;
        Ok(text)
    }

    /// Reads the next token. Inlined, its match merges with the caller's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn inlined_token(&mut self) -> Result<Token<'de>> {
        let at = self.input.pos;
        let head = self.input.byte()?;
        Ok(match head {
            ..SMALL_LIMIT => Token::U64(head.into()),
            STRING..=STRING_LAST => Token::Str(self.text((head - STRING).into())?),
            RECORD..=RECORD_LAST => self.record((head - RECORD).into(), false, at)?,
            LIST..=LIST_LAST => Token::List((head - LIST).into()),
            TEXT..=TEXT_LAST => self.table_text((head - TEXT).into(), at)?,
            UNSIGNED..=UNSIGNED_LAST => {
                Token::U64(self.input.word(usize::from(head - UNSIGNED) + 1)?)
            }
            NEGATIVE..=NEGATIVE_LAST => {
                let magnitude = self.input.word(usize::from(head - NEGATIVE) + 1)?;
                i64::try_from(magnitude)
                    .map_or(Token::I128(!i128::from(magnitude)), |value| Token::I64(!value))
            }
            NULL => Token::Null,
            SOME => Token::Some,
            FALSE | TRUE => Token::Bool(head == TRUE),
            F32 => Token::F32(f32::from_le_bytes(self.input.array()?)),
            F64 => Token::F64(f64::from_le_bytes(self.input.array()?)),
            _ => self.long_token(head, at)?,
        })
    }

    #[inline(never)]
    pub(crate) fn token(&mut self) -> Result<Token<'de>> {
        self.or_poison(Self::inlined_token)
    }

    /// Reads the token at `pos` again, for an error's path. This works on a poisoned decoder too.
    #[cold]
    pub(super) fn token_at(&mut self, pos: usize) -> Result<Token<'de>> {
        let input = core::mem::replace(&mut self.input, Input { data: self.message, pos });
        let token = self.token();
        self.input = input;
        token
    }

    #[inline(never)]
    fn long_token(&mut self, head: u8, at: usize) -> Result<Token<'de>> {
        match head {
            UNSIGNED_128 => {
                let value = u128::from_le_bytes(self.input.array()?);
                Ok(u64::try_from(value).map_or(Token::U128(value), Token::U64))
            }
            NEGATIVE_128 => match !i128::from_le_bytes(self.input.array()?) {
                0.. => Err(Error::malformed("a negative integer has more than 128 bits", at)),
                value => Ok(i64::try_from(value).map_or(Token::I128(value), Token::I64)),
            },
            PAIRS => Ok(Token::Map(MapHead { shape: Shape::default(), has_pairs: true })),
            LONG_STRING..=LONG_TEXT | RECORD_AND_PAIRS => {
                let number = self.input.varint()?;
                match head {
                    LONG_STRING => self.text(number).map(Token::Str),
                    BYTES => {
                        let bytes = self.input.take(number)?;
                        self.budget.spend(number).map(|()| Token::Bytes(bytes))
                    }
                    LONG_LIST => self.input.check_count(number).map(Token::List),
                    LONG_TEXT => self.table_text(number, at),
                    _ => self.record(number, head == RECORD_AND_PAIRS, at),
                }
            }
            _ => Err(Error::unassigned_head(head, at)),
        }
    }

    #[inline]
    fn record(&self, number: usize, has_pairs: bool, at: usize) -> Result<Token<'de>> {
        Ok(Token::Map(MapHead { shape: self.table.shape(number, at)?, has_pairs }))
    }

    #[inline]
    fn table_text(&mut self, number: usize, at: usize) -> Result<Token<'de>> {
        let text = self.table.text(number, at)?;
        self.budget.spend(text.len())?;
        Ok(Token::Str(text))
    }

    /// The error for the value at `start`, whose `token` is not what was `expected`. The value is
    /// skipped whole.
    #[cold]
    pub(crate) fn refuse(
        &mut self,
        start: usize,
        token: &Token<'_>,
        expected: &dyn Expected,
    ) -> Error {
        self.input.pos = start;
        _ = self.skip_or_poison(1);
        <Error as serde_core::de::Error>::invalid_type(token.describe(), expected).at(start)
    }
}

impl Token<'_> {
    fn describe(&self) -> Unexpected<'_> {
        match *self {
            Self::Null => Unexpected::Unit,
            Self::Some => Unexpected::Option,
            Self::Bool(value) => Unexpected::Bool(value),
            Self::U64(value) => Unexpected::Unsigned(value),
            Self::I64(value) => Unexpected::Signed(value),
            Self::U128(_) | Self::I128(_) => Unexpected::Other("128-bit integer"),
            Self::F32(value) => Unexpected::Float(value.into()),
            Self::F64(value) => Unexpected::Float(value),
            Self::Str(text) => Unexpected::Str(text),
            Self::Bytes(bytes) => Unexpected::Bytes(bytes),
            Self::List(_) => Unexpected::Seq,
            Self::Map(_) => Unexpected::Map,
        }
    }
}

impl<'de> Token<'de> {
    /// How a path spells this token as a map's key.
    pub(crate) fn segment(&self) -> Segment<'de> {
        match *self {
            Self::Str(text) => Segment::Key(text.into()),
            Self::U64(value) => Segment::Index(value.into()),
            Self::I64(value) => Segment::Index(value.into()),
            Self::I128(value) => Segment::Index(value),
            Self::U128(value) => value.try_into().map_or(Segment::Opaque, Segment::Index),
            _ => Segment::Opaque,
        }
    }
}

/// How a path spells the key at `at` in a body that has no table yet.
#[cold]
pub(crate) fn key_segment(body: &[u8], at: usize) -> Segment<'_> {
    let mut decoder = Decoder::new(Input { data: body, pos: at }, &Options::new());
    decoder.token().map_or(Segment::Opaque, |token| token.segment())
}

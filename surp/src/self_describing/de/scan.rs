//! Reads a self-describing message a token at a time, for bindings to other languages.
//!
//! Unlike serde, a [`Scanner`] shows what a message stores only once. So a binding can make its own
//! strings once for each list of keys, and not once for each record.
//!
//! ```
//! use surp::scan::{Scanner, Token};
//!
//! let bytes = surp::to_vec(&serde_json::json!([{"x": 1, "y": 2}, {"x": 3, "y": 4}]))?;
//! let mut scanner = Scanner::new(&bytes, &surp::Options::new())?;
//!
//! let Token::List(mut points) = scanner.value()? else { panic!() };
//! let mut shapes = Vec::new();
//! while let Some(Token::Map(mut point)) = scanner.item(&mut points)? {
//!     assert_eq!(scanner.keys(&point), ["x", "y"]);
//!     assert!(matches!((scanner.value()?, scanner.value()?), (Token::U64(_), Token::U64(_))));
//!     assert!(scanner.pair(&mut point)?.is_none());
//!     shapes.push(point.shape());
//! }
//! scanner.end()?;
//!
//! assert_eq!(shapes[0], shapes[1]);
//! # Ok::<(), surp::Error>(())
//! ```

use core::fmt;

use super::decoder::{self, Decoder, MapHead};
use super::run::Run;
use crate::self_describing::heads::{BOOL_RUN, F32_RUN, F64_RUN, SIGNED_RUN, UNSIGNED_RUN};
use crate::wire::input::load;
use crate::{Options, Result, Value};

/// A place in a message.
///
/// Read each container to its end before you go on, and stop at the first error. Otherwise later
/// tokens mean nothing. Errors have offsets but no paths, and memory is counted as for a [`Value`].
pub struct Scanner<'de> {
    decoder: Decoder<'de>,
    /// The items of a run that are still to come. A run holds no lists, so one is enough.
    run: Pending,
    /// Where the last row of `Some` tags ended, and how many it had.
    somes: (usize, usize),
}

/// A whole scalar, or the start of a container.
#[derive(Debug)]
#[non_exhaustive]
pub enum Token<'de> {
    /// Null, within as many `Some` as [`Scanner::somes`] gives.
    Null,
    /// A boolean.
    Bool(bool),
    /// An integer from 0 up.
    U64(u64),
    /// A negative integer.
    I64(i64),
    /// An integer above `u64::MAX`.
    U128(u128),
    /// An integer below `i64::MIN`.
    I128(i128),
    /// A 32-bit float.
    F32(f32),
    /// A 64-bit float.
    F64(f64),
    /// A string that is stored in place.
    Str(&'de str),
    /// A string that is stored once for all its uses, which therefore have one address.
    Shared(&'de str),
    /// A byte string.
    Bytes(&'de [u8]),
    /// A list. Call [`Scanner::item`] until it gives `None`.
    List(List),
    /// A map. Call [`Scanner::value`] for each of its [`Scanner::keys`], and then
    /// [`Scanner::pair`] until it gives `None`.
    Map(Map),
}

/// A list that is being read.
#[derive(Clone, Debug)]
pub struct List {
    left: usize,
}

/// A map that is being read.
#[derive(Clone, Debug)]
pub struct Map {
    first_key: usize,
    end_key: usize,
    /// The pairs still to come, or `UNCOUNTED` until their count has been read.
    pairs: usize,
}

const UNCOUNTED: usize = usize::MAX;

#[derive(Clone, Copy, Default)]
struct Pending {
    head: u8,
    left: usize,
    /// The width of an item, and where the next starts, both in bits.
    width: u64,
    at: u64,
}

impl List {
    /// How many items the message says are still to come.
    #[inline]
    pub fn remaining(&self) -> usize {
        self.left
    }
}

impl Map {
    /// A number that stands for this map's [`Scanner::keys`] throughout the message, if it has any.
    /// It is below the number of keys that the message stores, so it can index a table.
    #[inline]
    pub fn shape(&self) -> Option<usize> {
        (self.first_key < self.end_key).then_some(self.first_key)
    }
}

impl<'de> Scanner<'de> {
    /// Checks that `bytes` are one whole message, and stands before its value.
    #[inline]
    pub fn new(bytes: &'de [u8], options: &Options) -> Result<Self> {
        let mut decoder = options.decoder(bytes)?;
        decoder.input.data = &bytes[..decoder.body_end];
        Ok(Self { decoder, run: Pending::default(), somes: (0, 0) })
    }

    /// Reads the message's value, or the next value of a map.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn value(&mut self) -> Result<Token<'de>> {
        loop {
            let start = self.decoder.input.pos;
            return match self.decoder.inlined_token().map_err(|error| error.at(start))? {
                decoder::Token::Null => Ok(Token::Null),
                decoder::Token::Bool(value) => Ok(Token::Bool(value)),
                decoder::Token::U64(value) => Ok(Token::U64(value)),
                decoder::Token::I64(value) => Ok(Token::I64(value)),
                decoder::Token::U128(value) => Ok(Token::U128(value)),
                decoder::Token::I128(value) => Ok(Token::I128(value)),
                decoder::Token::F32(value) => Ok(Token::F32(value)),
                decoder::Token::F64(value) => Ok(Token::F64(value)),
                decoder::Token::Bytes(bytes) => Ok(Token::Bytes(bytes)),
                decoder::Token::Str(text) if self.is_in_table(text) => Ok(Token::Shared(text)),
                decoder::Token::Str(text) => Ok(Token::Str(text)),
                decoder::Token::List(left) => {
                    self.enter(left, 0, start).map(|()| Token::List(List { left }))
                }
                decoder::Token::Map(MapHead { shape, has_pairs }) => {
                    self.enter(2 * shape.len(), shape.text_len, start)?;
                    let pairs = if has_pairs { UNCOUNTED } else { 0 };
                    Ok(Token::Map(Map { first_key: shape.first, end_key: shape.end, pairs }))
                }
                decoder::Token::Some => {
                    self.count_some(start);
                    continue;
                }
            };
        }
    }

    /// How many `Some` lie around the [`Token::Null`] that was just read: 1 for `Some(None)`.
    #[inline]
    pub fn somes(&self) -> usize {
        let (end, count) = self.somes;
        if end + 1 == self.decoder.input.pos { count } else { 0 }
    }

    #[cold]
    fn count_some(&mut self, start: usize) {
        let (end, count) = self.somes;
        self.somes = (self.decoder.input.pos, if end == start { count + 1 } else { 1 });
    }

    /// Passes over what [`value`](Self::value) would read, and all that it holds. Its structure
    /// and depth are checked, but not its text.
    #[inline]
    pub fn skip(&mut self) -> Result<()> {
        self.decoder.skip_values(1)
    }

    /// Reads the next item of `list`, or leaves the list.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn item(&mut self, list: &mut List) -> Result<Option<Token<'de>>> {
        let Some(left) = list.left.checked_sub(1) else {
            self.leave();
            return Ok(None);
        };
        list.left = left;
        if self.run.left == 0 {
            if !Run::is_next(&self.decoder.input) {
                return self.value().map(Some);
            }
            let Run { head, count, bits, items_at, .. } =
                Run::read(&mut self.decoder.input, left + 1)?;
            self.run = Pending { head, left: count, width: bits as u64, at: 8 * items_at as u64 };
        }
        Ok(Some(self.run.take(self.decoder.input.data)))
    }

    /// The keys that `map` has from its [shape](Map::shape). Their values come first.
    #[inline]
    pub fn keys(&self, map: &Map) -> &[&'de str] {
        &self.decoder.table.keys[map.first_key..map.end_key]
    }

    /// Reads the key of the next entry that is not in the shape of `map`, or leaves the map.
    /// [`value`](Self::value) then reads that entry's value.
    #[inline]
    pub fn pair(&mut self, map: &mut Map) -> Result<Option<Token<'de>>> {
        if map.pairs == 0 {
            self.leave();
            return Ok(None);
        }
        self.next_pair(map)
    }

    #[inline(never)]
    fn next_pair(&mut self, map: &mut Map) -> Result<Option<Token<'de>>> {
        if map.pairs == UNCOUNTED {
            map.pairs = self.decoder.pair_count()?;
            self.decoder.budget.spend_on::<(Value, Value)>(map.pairs)?;
            return self.pair(map);
        }
        map.pairs -= 1;
        self.value().map(Some)
    }

    /// Runs `read`, and then goes back to where the scanner was.
    pub fn look_ahead<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let Decoder { input, nesting, budget, .. } = self.decoder;
        let (run, result) = (self.run, read(self));
        (self.decoder.input, self.decoder.nesting, self.decoder.budget) = (input, nesting, budget);
        self.run = run;
        result
    }

    /// Where in the message the next token starts.
    #[inline]
    pub fn offset(&self) -> usize {
        if self.run.left == 0 { self.decoder.input.pos } else { (self.run.at / 8) as usize }
    }

    /// Checks that the message ends after the value that was read.
    #[inline]
    pub fn end(&self) -> Result<()> {
        self.decoder.end()
    }

    /// The table follows the body, and a tag comes before each of its texts.
    #[inline]
    fn is_in_table(&self, text: &str) -> bool {
        text.as_ptr() > self.decoder.input.data.as_ptr_range().end
    }

    #[inline]
    fn enter(&mut self, values: usize, text_len: usize, start: usize) -> Result<()> {
        let memory = values.saturating_mul(size_of::<Value>()).saturating_add(text_len);
        let entered = self.decoder.budget.spend(memory).and_then(|()| self.decoder.nesting.enter());
        entered.map_err(|error| error.at(start))
    }

    /// A caller may ask a container that has ended for more.
    #[inline]
    fn leave(&mut self) {
        self.decoder.nesting.depth = self.decoder.nesting.depth.saturating_sub(1);
    }
}

impl Pending {
    #[inline(always)]
    fn take(&mut self, data: &[u8]) -> Token<'static> {
        let word = load(data, (self.at / 8) as usize) >> (self.at % 8);
        let spare = 64 - self.width;
        let signed = (word << spare).cast_signed() >> spare;
        (self.left, self.at) = (self.left - 1, self.at + self.width);
        match self.head {
            F64_RUN => Token::F64(f64::from_bits(word)),
            F32_RUN => Token::F32(f32::from_bits(word as u32)),
            SIGNED_RUN.. if signed < 0 => Token::I64(signed),
            UNSIGNED_RUN.. => Token::U64(word << spare >> spare),
            ..=BOOL_RUN => Token::Bool(word & 1 == 1),
        }
    }
}

impl fmt::Debug for Scanner<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scanner").field("offset", &self.offset()).finish_non_exhaustive()
    }
}

//! Draws values from the fuzzer's bytes.
//!
//! Which form a column takes depends on how alike its rows are, and a block has 256 of them. So a
//! long list is not drawn item by item: it replays the bytes of one item, with some noise.

use std::collections::{BTreeMap, BTreeSet};

use surp::Value;

/// A source of choices. Past the end of its bytes it gives zeros, which draw the smallest value.
pub struct Dice<'a> {
    bytes: &'a [u8],
    at: usize,
    /// How many of 256 bytes are replaced by random ones.
    noise: u8,
    /// Added to each integer.
    drift: u64,
    random: u64,
    /// How many more items all lists together may have, which also bounds recursion.
    fuel: usize,
}

impl<'a> Dice<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, noise: 0, drift: 0, random: 1, fuel: 1400 }
    }

    pub fn draw<T: Draw>(&mut self) -> T {
        T::draw(self)
    }

    pub fn byte(&mut self) -> u8 {
        let byte = self.bytes.get(self.at).copied().unwrap_or(0);
        self.at += 1;
        if self.noise > 0 && (self.random() as u8) < self.noise {
            self.random() as u8
        } else {
            byte
        }
    }

    /// A number below `limit`, or 0 if there is none.
    pub fn below(&mut self, limit: usize) -> usize {
        let high = if limit > 256 { self.byte() } else { 0 };
        usize::from(u16::from_be_bytes([high, self.byte()])) % limit.max(1)
    }

    /// The bytes that have not been drawn.
    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.at..).unwrap_or_default()
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let len = match self.byte() {
            choice @ ..224 => usize::from(choice % 4),
            choice @ ..250 => usize::from(choice - 220),
            250 => self.byte().into(),
            251..254 => 254 + self.below(5),
            254 => 1022 + self.below(5),
            255 => 510 + self.below(5),
        };
        let len = len.min(self.fuel);
        self.fuel -= len;
        if len < 8 {
            return (0..len).map(|_| item(self)).collect();
        }

        let (noise, drift_bits, odd_one) = (self.byte() / 8, self.below(65), self.below(len));
        let (start, outer) = (self.at, (self.noise, self.drift));
        let mut items = Vec::with_capacity(len);
        for _ in 1..len {
            (self.at, self.noise) = (start, noise);
            self.drift = self.random().unbounded_shr(64 - drift_bits as u32);
            items.push(item(self));
        }
        (self.noise, self.drift) = outer;
        items.insert(odd_one, item(self));
        items
    }

    fn random(&mut self) -> u64 {
        self.random ^= self.random << 13;
        self.random ^= self.random >> 7;
        self.random ^= self.random << 17;
        self.random
    }

    /// Each number of significant bytes is as likely as any other, with either sign.
    fn integer(&mut self, size: usize) -> u128 {
        let form = self.byte();
        let len = usize::from(form & 0x7f) % (size + 1);
        let bits = (0..len).fold(0, |bits, _| bits << 8 | u128::from(self.byte()));
        (if form < 0x80 { bits } else { !bits }).wrapping_add(self.drift.into())
    }

    fn tree(&mut self, depth: usize) -> Value {
        let inner = |dice: &mut Self| dice.tree(depth - 1);
        match self.below(if depth == 0 { 10 } else { 14 }) {
            0 => (0..self.below(4)).fold(Value::Null, |inner, _| Value::Some(inner.into())),
            1 => Value::Bool(self.draw()),
            2 => Value::Int(self.draw::<i64>().into()),
            3 => Value::Int(self.draw()),
            4 => Value::BigUint(self.draw()),
            5 => Value::F32(self.draw()),
            6 => Value::F64(self.draw()),
            7 => Value::Bytes(self.draw()),
            8 | 9 => Value::String(self.draw()),
            10 | 11 => Value::List(self.list(inner).into()),
            12 => Value::Map(self.list(|dice| (inner(dice), inner(dice))).into()),
            _ => Value::Map(self.list(|dice| (Value::String(dice.draw()), inner(dice))).into()),
        }
    }
}

/// A type whose values can be drawn.
pub trait Draw {
    fn draw(dice: &mut Dice<'_>) -> Self;
}

/// Implements [`Draw`] for each type, by the expression after it.
#[macro_export]
macro_rules! impl_draw {
    ($dice:ident: $($([$($generics:tt)*])? for $type:ty => $value:expr;)*) => {$(
        impl$(<$($generics)*>)? $crate::draw::Draw for $type {
            fn draw($dice: &mut $crate::draw::Dice<'_>) -> Self {
                $value
            }
        }
    )*};
}

macro_rules! draw_integers {
    ($($type:ty),*) => {
        impl_draw! { dice: $(for $type => dice.integer(size_of::<Self>()) as Self;)* }
    };
}

draw_integers!(u8, u16, u32, u64, u128, i8, i16, i32, i64, i128);

impl_draw! { dice:
    for bool => dice.byte() % 2 == 1;
    for char => char::from_u32(dice.draw::<u32>() % 0x11_0000).unwrap_or('\u{fffd}');
    // Swapped, so that short integers reach the sign and the exponent.
    for f32 => Self::from_bits(dice.draw::<u32>().swap_bytes());
    for f64 => Self::from_bits(dice.draw::<u64>().swap_bytes());
    for Value => dice.tree(8);
    [T: Draw] for Box<T> => Self::new(dice.draw());
    [T: Draw] for Option<T> => (dice.byte() >= 64).then(|| dice.draw());
    [T: Draw] for Vec<T> => dice.list(T::draw);
    [T: Draw, const N: usize] for [T; N] => std::array::from_fn(|_| dice.draw());
    [A: Draw, B: Draw] for (A, B) => (dice.draw(), dice.draw());
    [K: Draw + Ord, V: Draw] for BTreeMap<K, V> => Self::from_iter(dice.list(<(K, V)>::draw));
    [T: Draw + Ord] for BTreeSet<T> => Self::from_iter(dice.list(T::draw));
}

impl Draw for String {
    fn draw(dice: &mut Dice<'_>) -> Self {
        let choice = usize::from(dice.byte());
        let letter = ["a", "é", "字", "🦀"][choice % 4];
        match choice / 4 {
            len @ ..32 => letter.repeat(len),
            32..44 => dice.draw::<u32>().to_string(),
            44..52 => (0..dice.below(8)).map(|_| dice.draw::<char>()).collect(),
            52..63 => "x".repeat(dice.below(140)) + letter,
            // Long text is dear, so it takes fuel.
            _ => {
                let len = dice.below(20_000).min(dice.fuel * 32);
                dice.fuel -= len / 32;
                "x".repeat(len) + letter
            }
        }
    }
}

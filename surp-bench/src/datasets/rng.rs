//! The one source of randomness.

use std::array;
use std::ops::Range;

/// A xorshift64 generator. Published sizes depend on its exact output, draw by draw.
pub(crate) struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn u64(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    pub fn u32(&mut self) -> u32 {
        (self.u64() >> 16) as u32
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.u64() % bound
    }

    pub fn index(&mut self, len: usize) -> usize {
        self.below(len as u64) as usize
    }

    pub fn range(&mut self, range: Range<i64>) -> i64 {
        range.start + self.below(range.end.abs_diff(range.start)) as i64
    }

    pub fn flag(&mut self) -> bool {
        self.u32().is_multiple_of(2)
    }

    /// Uniform in `0..1`.
    pub fn f32(&mut self) -> f32 {
        (self.u64() >> 40) as f32 / (1u32 << 24) as f32
    }

    /// Uniform in `0..1`.
    pub fn f64(&mut self) -> f64 {
        (self.u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.f64() < probability
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())].clone()
    }

    pub fn word(&mut self, words: &[&str]) -> String {
        self.pick(words).to_owned()
    }

    pub fn letters(&mut self, len: usize) -> String {
        (0..len).map(|_| char::from(b'a' + (self.u32() % 26) as u8)).collect()
    }

    pub fn bytes(&mut self, len: usize) -> Vec<u8> {
        (0..len).map(|_| self.u64() as u8).collect()
    }

    /// `Some` half of the time.
    pub fn option<T>(&mut self, item: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.flag().then(|| item(self))
    }

    pub fn array<T, const N: usize>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> [T; N] {
        array::from_fn(|_| item(self))
    }

    /// A list whose length is drawn from `lengths`.
    pub fn list<T>(&mut self, lengths: Range<usize>, item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let len = lengths.start + self.index(lengths.len());
        self.repeat(len, item)
    }

    pub fn repeat<T>(&mut self, len: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..len).map(|_| item(self)).collect()
    }
}

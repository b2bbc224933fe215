//! Bitmaps.

use alloc::vec::Vec;

/// A bit for each row, lowest first, as in Arrow.
///
/// ```
/// let bits = surp::arrays::Bits::from_iter([true, false, true]);
/// assert_eq!((bits.get(2), bits.into_bytes()), (Some(true), vec![0b101]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    /// The bits past `len` are zero.
    bytes: Vec<u8>,
    len: usize,
}

impl Bits {
    /// How many bits there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The bit of `row`.
    #[inline]
    pub fn get(&self, row: usize) -> Option<bool> {
        (row < self.len).then(|| self.at(row))
    }

    /// Each bit in turn.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = bool> + Clone {
        (0..self.len).map(|row| self.at(row))
    }

    /// The bytes, of which the last is filled up with zeros.
    #[inline]
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    #[inline]
    pub(super) fn at(&self, row: usize) -> bool {
        self.bytes[row / 8] >> (row % 8) & 1 == 1
    }

    /// As for an array. `added` of the rows are not present.
    #[inline]
    pub(super) fn spread(&mut self, present: &[bool], added: usize) {
        let first = self.len + added - present.len();
        let mut moved = Vec::from_iter((first..self.len).map(|row| self.at(row))).into_iter();
        self.bytes.truncate(first.div_ceil(8));
        self.bytes[first / 8..].iter_mut().for_each(|last| *last &= (1 << (first % 8)) - 1);
        self.len = first;
        self.extend(present.iter().map(|&is_present| is_present && moved.next() == Some(true)));
    }
}

impl Extend<bool> for Bits {
    fn extend<I: IntoIterator<Item = bool>>(&mut self, bits: I) {
        for bit in bits {
            self.bytes.resize(self.len / 8 + 1, 0);
            self.bytes[self.len / 8] |= u8::from(bit) << (self.len % 8);
            self.len += 1;
        }
    }
}

impl FromIterator<bool> for Bits {
    fn from_iter<I: IntoIterator<Item = bool>>(bits: I) -> Self {
        let mut all = Self::default();
        all.extend(bits);
        all
    }
}

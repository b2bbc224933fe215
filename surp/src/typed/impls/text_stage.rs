//! Holds a block of text.
//!
//! Short strings are copied while their rows are staged. A row's length is in a register then, and
//! the column is later written from one piece of memory.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use crate::Result;
use crate::columns::heads::BLOCK;
use crate::columns::{Writer, write_text_head, write_texts};
use crate::typed::encode::Stage;
use crate::wire::raw::{self, Arena, RowSize, Scratch};

/// The most bytes that a row can have and be copied.
const SHORT: usize = 64;

/// The rows of text so far.
pub struct TextStage<'a> {
    /// Each row's length, or 255 for any from there up.
    lengths: &'a mut [u8],
    /// The short rows, end to end in the first `short_len` bytes.
    short: &'a mut [u8],
    short_len: usize,
    /// Each other row, and how many bytes of the short rows come before it.
    long: Scratch<'a, (usize, &'a [u8])>,
}

impl<'a, T: AsRef<str> + ?Sized> Stage<'a, T> for TextStage<'a> {
    const SIZE: RowSize =
        RowSize::numbers::<[u8; 1 + SHORT]>().and(RowSize::references::<(usize, &[u8])>());

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        Self {
            lengths: arena.numbers(),
            short: arena.numbers::<[u8; SHORT]>().as_flattened_mut(),
            short_len: 0,
            long: arena.references(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, row: u8, value: &'a T) {
        let text = value.as_ref().as_bytes();
        // The remainder changes nothing, but shows the compiler that the window is in bounds.
        let window = self.short[self.short_len % (BLOCK * SHORT)..].first_chunk_mut();
        let is_copied = window.is_some_and(|window| raw::copy_if_short(text, window));
        self.lengths[usize::from(row)] = if is_copied {
            self.short_len += text.len();
            text.len() as u8
        } else {
            raw::prefetch(text.as_ptr());
            self.long.push((self.short_len, text));
            text.len().min(u8::MAX.into()) as u8
        };
    }

    #[inline]
    fn write(&self, rows: usize, writer: &mut Writer) -> Result<()> {
        self.write_rows(rows, writer);
        Ok(())
    }
}

impl TextStage<'_> {
    fn write_rows(&self, rows: usize, writer: &mut Writer) {
        let (long, out) = (self.long.as_slice(), &mut writer.out);
        let (total, longest) =
            long.iter().fold((self.short_len, 0), |(total, longest), (_, text)| {
                (total + text.len(), text.len().max(longest))
            });
        if rows == 1 || longest > u8::MAX.into() || writer.options.dedup.is_some() {
            return self.write_as_slices(rows, writer);
        }
        write_text_head(self.lengths, rows, total, out);
        self.append_text(total, out);
    }

    #[inline]
    fn append_text(&self, total: usize, out: &mut Vec<u8>) {
        out.reserve(total);
        let mut done = 0;
        for &(start, text) in self.long.as_slice() {
            raw::extend_short(out, &self.short[done..start]);
            out.extend_from_slice(text);
            done = start;
        }
        raw::extend_short(out, &self.short[done..self.short_len]);
    }

    #[inline(never)]
    fn write_as_slices(&self, rows: usize, writer: &mut Writer) {
        let (mut short, mut long) = (&*self.short, self.long.as_slice().iter());
        let mut room = [const { MaybeUninit::uninit() }; BLOCK];
        let texts = Scratch::mapped(&mut room, &self.lengths[..rows], |&len| {
            let text = match len.into() {
                len @ ..=SHORT => short.split_off(..len),
                _ => long.next().map(|&(_, text)| text),
            };
            text.unwrap_or_default()
        });
        write_texts(texts.as_slice(), writer.options.dedup, &mut writer.out);
    }
}

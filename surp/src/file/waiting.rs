//! The records that wait for their block of a schema-mode file, and how they become its message.

use core::mem::{replace, take};
use core::ops::Range;
use std::vec::Vec;

use crate::columns::heads::BLOCK;
use crate::columns::{
    Primitive, Writer, begin_blocks, gather_leaf, write_joined_texts, write_presence, write_texts,
};
use crate::dynamic::rows::{read_lone_rows, write_rows};
use crate::typed::held::{Form, Held, Holder};
use crate::typed::variant::{Cases, sort_rows};
use crate::wire::limits::least_message_len;
use crate::wire::stack::own_frame;
use crate::{Options, Result};

/// After this many bytes of records the columns are freed, and not only emptied. A recursive type
/// could otherwise keep adding new ones.
const MOST_REUSED: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Waiting {
    column: Held,
    /// What the records weigh, up to and with each one.
    totals: Vec<Weight>,
    /// Whether the columns may end in part of a record that failed or panicked.
    is_torn: bool,
    size_since_freed: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Weight {
    /// About the most bytes in the file.
    pub(super) size: usize,
    /// The bytes in a reader's memory.
    pub(super) memory: usize,
}

impl Waiting {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.totals.len()
    }

    #[inline]
    pub(super) fn weight(&self, rows: Range<usize>) -> Weight {
        let before = |row: usize| self.totals[..row].last().copied().unwrap_or_default();
        let (start, end) = (before(rows.start), before(rows.end));
        Weight { size: end.size - start.size, memory: end.memory - start.memory }
    }

    /// Adds the record that `hold` copies, unless that fails. Gives the weight of all records.
    #[inline]
    pub(super) fn push(
        &mut self,
        options: &Options,
        hold: impl FnOnce(&mut Held, &mut Holder) -> Result<()>,
    ) -> Result<Weight> {
        if replace(&mut self.is_torn, true) {
            self.column.truncate(self.totals.len());
        }
        let mut holder = Holder::new(options);
        // The block's list takes a level.
        holder.writer.nesting.enter()?;
        hold(&mut self.column, &mut holder)?;
        let Weight { size, memory } = self.weight(0..self.len());
        let memory = memory.saturating_add(holder.writer.memory);
        let total = Weight { size: size + holder.size, memory };
        self.totals.push(total);
        self.is_torn = false;
        Ok(total)
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.size_since_freed += self.weight(0..self.len()).size;
        if self.size_since_freed > MOST_REUSED {
            (self.column, self.size_since_freed) = (Held::default(), 0);
        }
        self.column.truncate(0);
        self.totals.clear();
    }

    /// Replaces `out` with the message that lists these `rows`.
    #[inline]
    pub(super) fn encode(
        &self,
        rows: Range<usize>,
        options: &Options,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let write = |charged: usize, out: &mut Vec<u8>| {
            out.clear();
            let mut writer = Writer::new(take(out), options);
            writer.charge(charged);
            let (items, lengths) = (&self.column, &[rows.len()]);
            let result =
                writer.message(|writer| write_lists(items, rows.start, lengths, 0, writer));
            *out = writer.out;
            result
        };
        write(0, out)?;
        // Only a message of long, constant columns needs padding for a reader's budget to cover it.
        let memory = self.weight(rows.clone()).memory;
        if out.len() < least_message_len(memory) { write(memory, out) } else { Ok(()) }
    }
}

/// Writes 1 to 256 `rows` of `column`.
#[inline]
fn write_column(column: &Held, rows: Range<usize>, writer: &mut Writer) -> Result<()> {
    let span = |rows: Range<usize>| column.start(rows.start)..column.start(rows.end);
    let lengths = || {
        let mut start = column.start(rows.start);
        Vec::from_iter(column.ends[rows.clone()].iter().map(|&end| end - replace(&mut start, end)))
    };
    match column.form {
        // Nothing is ever added to the record of a unit variant.
        Form::Unused => writer.record_head(0),
        Form::Numbers { width, write } => {
            write(&column.bytes[rows.start * width..rows.end * width], &mut writer.out);
        }
        Form::Runs { write } => write(&lengths(), &column.bytes[span(rows)], writer)?,
        Form::Text if writer.options.dedup.is_none() => {
            write_joined_texts(&lengths(), &column.bytes[span(rows)], &mut writer.out);
        }
        Form::Text => {
            let texts = Vec::from_iter(rows.map(|row| &column.bytes[span(row..row + 1)]));
            write_texts(&texts, writer.options.dedup, &mut writer.out);
        }
        Form::Encoded if rows.len() == 1 => writer.out.extend_from_slice(&column.bytes[span(rows)]),
        Form::Encoded => {
            let rows = read_lone_rows(&column.bytes[span(rows.clone())], rows.len(), writer)?;
            write_rows(&Vec::from_iter(&rows), writer)?;
        }
        Form::Record(shape) => {
            writer.record_of(shape.ids.iter().copied(), shape.checks, |field, writer| {
                write_column(&column.parts[field], rows.clone(), writer)
            })?;
        }
        Form::Option { is_outer } => {
            let write_bools = |out: &mut Vec<u8>| {
                gather_leaf(
                    &lengths(),
                    |&len| len == 1,
                    |is_some| bool::write_column(is_some, out),
                );
            };
            if write_presence(is_outer, &mut writer.out, write_bools) {
                write_column(&column.parts[0], span(rows), writer)?;
            }
        }
        Form::List { item_size } => {
            write_lists(&column.parts[0], column.start(rows.start), &lengths(), item_size, writer)?;
        }
        Form::Variants(cases) => write_variants(column, rows, cases, writer)?,
    }
    Ok(())
}

/// Writes lists of these `lengths`, whose items start at the row `first` of `items`.
#[inline]
fn write_lists(
    items: &Held,
    first: usize,
    lengths: &[usize],
    item_size: usize,
    writer: &mut Writer,
) -> Result<()> {
    let open = begin_blocks(lengths, |&len| len, writer)?;
    open.write(&|| lengths.to_vec(), item_size, writer, &mut |rows, writer| {
        write_column(items, first + rows.start..first + rows.end, writer)
    })
}

#[inline]
fn write_variants(
    column: &Held,
    rows: Range<usize>,
    cases: &Cases,
    writer: &mut Writer,
) -> Result<()> {
    own_frame(move || {
        let (positions, ends) = (&column.positions[rows.clone()], &column.ends[rows]);
        let mut order = [0; BLOCK];
        if !sort_rows(positions, cases, &mut order, &mut writer.out) {
            return Ok(());
        }
        let position = |row: &u8| positions[usize::from(*row)] as usize;
        order[..positions.len()].chunk_by(|a, b| position(a) == position(b)).try_for_each(|group| {
            let first = ends[usize::from(group[0])] - 1;
            write_column(&column.parts[position(&group[0])], first..first + group.len(), writer)
        })
    })
}

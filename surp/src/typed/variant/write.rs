//! Sorts rows by variant, and writes them.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use super::Cases;
use crate::Result;
use crate::columns::heads::BLOCK;
use crate::columns::{Named, Writer, gather_leaf, write_tags, write_units};
use crate::typed::encode::Encode;
use crate::wire::raw::Scratch;

impl Writer {
    /// Writes rows of any enum. `payload` writes the record for rows of the variant at a position.
    pub fn variants<T: Encode>(
        &mut self,
        rows: &[&T],
        cases: &Cases,
        position: impl Fn(&T) -> u32,
        payload: fn(usize, &[&T], &mut Self) -> Result<()>,
    ) -> Result<()> {
        if let [row] = rows {
            return row.encode_one(self);
        }
        let mut order = [0; BLOCK];
        let sort = |positions: &[u32]| sort_rows(positions, cases, &mut order, &mut self.out);
        if !gather_leaf(rows, |row| position(row), sort) {
            return Ok(());
        }
        self.with_room(rows.len(), &mut |room, writer| {
            let sorted = Scratch::mapped(room, &order[..rows.len()], |&row| rows[usize::from(row)]);
            let mut first = 0;
            while let rest @ [row, ..] = &sorted.as_slice()[first..] {
                let variant = position(row) as usize;
                let group = &rest[..rest.partition_point(|row| position(row) as usize == variant)];
                if cases.is_unit[variant] {
                    writer.record_head(0);
                } else {
                    payload(variant, group, writer).map_err(|error| {
                        let row = order[first + error.row()].into();
                        cases.in_variant(variant, error.in_row(row))
                    })?;
                }
                first += group.len();
            }
            Ok(())
        })
    }
}

/// Writes which variant each row is, and says whether payloads must follow. If so, it leaves the
/// rows in `order`, sorted by variant.
pub(crate) fn sort_rows(
    positions: &[u32],
    cases: &Cases,
    order: &mut [u8; BLOCK],
    out: &mut Vec<u8>,
) -> bool {
    let id = |position: u32| cases.labels[position as usize].id;
    if positions.iter().all(|&position| cases.is_unit[position as usize]) {
        gather_leaf(positions, |&position| id(position), |ids| write_units(ids, cases.checks, out));
        return false;
    }

    // For each variant: first its count, then its group and where its next row goes.
    let (mut few_slots, mut many_slots) = ([(0u16, 0u16); 64], Vec::new());
    let slots = few_slots.get_mut(..cases.labels.len()).unwrap_or_else(|| {
        many_slots.resize(cases.labels.len(), (0, 0));
        &mut many_slots
    });
    positions.iter().for_each(|&position| slots[position as usize].1 += 1);
    let mut room = [const { MaybeUninit::uninit() }; BLOCK];
    let (mut groups, mut first) = (Scratch::new(&mut room), 0);
    for (position, slot) in (0..).zip(&mut *slots).filter(|(_, slot)| slot.1 > 0) {
        let count = slot.1;
        *slot = (groups.as_slice().len() as u16, first);
        groups.push((id(position), count));
        first += count;
    }
    let mut indexes = [0; BLOCK];
    for (row, (&position, index)) in positions.iter().zip(&mut indexes).enumerate() {
        let (group, next) = &mut slots[position as usize];
        (*index, order[usize::from(*next)]) = (*group as u8, row as u8);
        *next += 1;
    }
    let tags = groups.as_slice().iter().map(|&(id, count)| (cases.tag(id), count.into()));
    write_tags(tags, &indexes[..positions.len()], out);
    true
}

/// For the arm of a payload's `match` that sorting by variant rules out.
#[cold]
pub fn other_variant() -> ! {
    unreachable!("rows are sorted by variant")
}

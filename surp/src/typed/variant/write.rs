//! Sorts rows by variant, and writes them.

use alloc::vec::Vec;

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
        let groups = gather_leaf(
            rows,
            |row| position(row),
            |positions| sort_rows(positions, cases, &mut order, &mut self.out),
        );
        self.with_room(rows.len(), &mut |room, writer| {
            let sorted = Scratch::mapped(room, &order[..rows.len()], |&row| rows[usize::from(row)]);
            let mut first = 0;
            for &(position, count) in &groups {
                if cases.is_unit[position] {
                    writer.record_head(0);
                } else {
                    payload(position, &sorted.as_slice()[first..][..count], writer).map_err(
                        |error| {
                            let row = order[first + error.row()].into();
                            cases.in_variant(position, error.in_row(row))
                        },
                    )?;
                }
                first += count;
            }
            Ok(())
        })
    }
}

/// Writes all but the payloads. Returns the position and count of each variant that needs one, and
/// leaves the rows in `order` sorted by variant.
fn sort_rows(
    positions: &[u32],
    cases: &Cases,
    order: &mut [u8; BLOCK],
    out: &mut Vec<u8>,
) -> Vec<(usize, usize)> {
    let id = |position: usize| cases.labels[position].id;
    if positions.iter().all(|&position| cases.is_unit[position as usize]) {
        gather_leaf(
            positions,
            |&position| id(position as usize),
            |ids| write_units(ids, cases.checks, out),
        );
        return Vec::new();
    }

    // For each position: first its count, then its group and where its next row goes.
    let mut slots = alloc::vec![(0u16, 0u16); cases.labels.len()];
    positions.iter().for_each(|&position| slots[position as usize].1 += 1);
    let (mut groups, mut first) = (Vec::with_capacity(slots.len().min(positions.len())), 0);
    for (position, slot) in slots.iter_mut().enumerate().filter(|(_, slot)| slot.1 > 0) {
        let count = slot.1;
        *slot = (groups.len() as u16, first);
        groups.push((position, usize::from(count)));
        first += count;
    }
    let mut indexes = [0; BLOCK];
    for (row, (&position, index)) in positions.iter().zip(&mut indexes).enumerate() {
        let (group, next) = &mut slots[position as usize];
        (*index, order[usize::from(*next)]) = (*group as u8, row as u8);
        *next += 1;
    }
    write_tags(
        groups.iter().map(|&(position, count)| (cases.tag(id(position)), count)),
        &indexes[..positions.len()],
        out,
    );
    groups
}

/// For the arm of a payload's `match` that sorting by variant rules out.
#[cold]
pub fn other_variant() -> ! {
    unreachable!("rows are sorted by variant")
}

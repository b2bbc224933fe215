//! What each read and update means, stated on plain values. Every format is checked against these.
//!
//! A read of every row adds up what it finds, so that the optimiser cannot skip any of it.

use crate::datasets::log::{Address, Logs};
use crate::datasets::mesh::{PackedMesh, PackedVector3};
use crate::datasets::minecraft_savedata::{GameType, Players};
use crate::datasets::mk48::Updates;
use crate::datasets::one_record::Record;

pub const NEW_NAME: &str = "bob";
pub const NEW_CODE: u16 = 200;

pub fn location(record: &Record) -> &str {
    &record.location
}

pub fn rename_first_entry(record: &mut Record) {
    NEW_NAME.clone_into(&mut record.list[0].name);
}

/// Row 5,000 at the published size.
pub fn middle_row(logs: &Logs) -> usize {
    logs.logs.len() / 2
}

pub fn middle_code(logs: &Logs) -> u16 {
    logs.logs[middle_row(logs)].code
}

pub fn reset_middle_code(logs: &mut Logs) {
    let row = middle_row(logs);
    logs.logs[row].code = NEW_CODE;
}

pub fn address_number(Address { x0, x1, x2, x3 }: Address) -> u64 {
    u32::from_le_bytes([x0, x1, x2, x3]).into()
}

pub fn sum_requests(logs: &Logs) -> u64 {
    logs.logs.iter().map(|log| address_number(log.address) + u64::from(log.code) + log.size).sum()
}

pub fn reset_requests(logs: &mut Logs) {
    for log in &mut logs.logs {
        (log.address, log.code, log.size) = (Address::default(), NEW_CODE, 0);
    }
}

/// Bits and not floats, since a sum of floats would be slower than the reads that it is to follow.
pub fn vector_bits(PackedVector3 { x, y, z }: PackedVector3) -> u64 {
    (x.to_bits() ^ y.to_bits() ^ z.to_bits()).into()
}

pub fn sum_normals(mesh: &PackedMesh) -> u64 {
    mesh.triangles.iter().map(|triangle| vector_bits(triangle.normal)).sum()
}

pub fn count_survivors(save: &Players) -> usize {
    save.players.iter().filter(|player| player.game_type == GameType::Survival).count()
}

pub fn sum_scores(updates: &Updates) -> u64 {
    updates.updates.iter().map(|update| u64::from(update.score)).sum()
}

pub fn double_scores(updates: &mut Updates) {
    for update in &mut updates.updates {
        update.score *= 2;
    }
}

//! Held out: large ids and timestamps that rise by small steps, as in a database table.

use super::rng::Rng;

derive_formats! {
    /// One row of a ledger.
    pub struct Transfer {
        pub id: u64,
        pub unix_millis: i64,
        pub account: u32,
        pub cents: i64,
    }
}

/// Generates `records` rows.
pub fn generate(records: usize) -> Vec<Transfer> {
    let mut id = 7_000_000_000;
    let mut unix_millis = 1_770_000_000_000;
    Rng::new(0xC005_0304).repeat(records, |rng| {
        id += 1 + rng.below(3);
        unix_millis += rng.range(0..2000);
        // A rare large amount, which a format with one width per column must pay for.
        let limit = if rng.chance(0.01) { 1_000_000_000 } else { 10_000 };
        Transfer {
            id,
            unix_millis,
            account: rng.below(20_000) as u32,
            cents: rng.range(-limit..limit),
        }
    })
}

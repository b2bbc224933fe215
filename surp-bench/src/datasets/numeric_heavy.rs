//! Records of nothing but numbers, wide and narrow.

use super::rng::Rng;

derive_formats! {
    /// One number of each sort.
    pub struct Numbers {
        pub i64_val: i64,
        pub u64_val: u64,
        pub f64_val: f64,
        pub small: u64,
        pub negative: i64,
    }
}

/// Clears the sign and one bit of the exponent, which rules out infinities and NaN.
const FINITE: u64 = 0x7FEF_FFFF_FFFF_FFFF;

/// Generates `records` records.
pub fn generate(records: usize) -> Vec<Numbers> {
    Rng::new(0xC005_0006).repeat(records, |rng| Numbers {
        i64_val: rng.u64() as i64,
        u64_val: rng.u64(),
        f64_val: f64::from_bits(rng.u64() & FINITE),
        small: rng.below(256),
        negative: -rng.range(0..100_000),
    })
}

//! Records of nothing but text, most of it repeated.

use super::rng::Rng;

derive_formats! {
    /// A tagged pair of key and value.
    pub struct Entry {
        pub key: String,
        pub value: String,
        pub tags: Vec<String>,
    }
}

/// Generates `records` entries.
pub fn generate(records: usize) -> Vec<Entry> {
    let mut rng = Rng::new(0xC005_0002);
    let pool = rng.repeat(50, |rng| rng.letters(20));
    (0..records)
        .map(|i| Entry {
            key: format!("item-{i:06}"),
            value: if rng.below(100) < 60 { rng.pick(&pool) } else { rng.letters(15 + i % 25) },
            tags: rng.repeat(2, |rng| rng.pick(&pool)),
        })
        .collect()
}

//! Many small, flat records.

use super::rng::Rng;

derive_formats! {
    /// A user's account.
    pub struct User {
        pub id: u64,
        pub name: String,
        pub email: String,
        pub active: bool,
        pub score: f64,
        pub level: u64,
    }
}

/// Generates `records` users.
pub fn generate(records: usize) -> Vec<User> {
    let mut rng = Rng::new(0xC005_0001);
    (0..records)
        .map(|i| User {
            id: i as u64,
            name: rng.letters(8 + i % 12),
            email: rng.letters(6) + "@example.com",
            active: rng.flag(),
            score: f64::from(rng.u32()) / 100.0,
            level: rng.below(100),
        })
        .collect()
}

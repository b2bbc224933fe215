//! Held out: lists within lists, all of them short and many of them empty.

use super::rng::Rng;

derive_formats! {
    /// A bus route.
    pub struct Route {
        pub legs: Vec<Leg>,
    }

    /// A part of a route.
    pub struct Leg {
        pub stops: Vec<u32>,
        pub notes: Vec<String>,
    }
}

/// Generates `records` routes.
pub fn generate(records: usize) -> Vec<Route> {
    Rng::new(0xC005_0303).repeat(records, |rng| Route {
        legs: rng.list(0..4, |rng| Leg {
            stops: rng.list(0..5, |rng| rng.below(3000) as u32),
            notes: rng.list(0..2, |rng| rng.letters(6)),
        }),
    })
}

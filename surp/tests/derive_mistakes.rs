//! The derives' own errors. The cases make no others, so any compiler gives the same snapshots.

#![cfg(all(feature = "derive", not(miri)))]

#[test]
fn every_mistake_is_reported_at_its_token() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}

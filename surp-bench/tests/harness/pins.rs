//! The datasets never change, or figures from different versions could not be compared.

use surp_bench::workloads::{self, Scale};

fn digests(scale: Scale) -> String {
    let line =
        |suite: workloads::Suite| format!("{}  {}\n", suite.fingerprint().sha256, suite.name);
    workloads::all(scale).into_iter().map(line).collect()
}

fn assert_pinned(scale: Scale, pins: &str) {
    let digests = digests(scale);
    assert!(digests.lines().eq(pins.lines()), "the digests are now:\n{digests}");
}

#[test]
fn ci_datasets_match_their_pins() {
    assert_pinned(Scale::Ci, include_str!("ci.sha256"));
}

#[test]
fn full_datasets_match_their_pins() {
    assert_pinned(Scale::Full, include_str!("full.sha256"));
}

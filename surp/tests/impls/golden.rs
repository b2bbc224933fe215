//! Reads the `everyday-*` files in `conformance/golden`. They hold the forms that have no twin among
//! the other files.

use std::ffi::OsString;
use std::ops::Bound;
use std::path::PathBuf;

#[allow(dead_code, reason = "the `golden` tests use the rest")]
#[path = "../golden/support.rs"]
mod support;

use support::Golden;

#[test]
fn standard() {
    Golden::check("everyday-standard", |golden| {
        golden.decodes([Bound::Unbounded, Bound::Included(1u8), Bound::Excluded(2)]);
        golden.decodes([c"".to_owned(), c"a\xff".to_owned()]);
        golden.decodes([OsString::new(), OsString::from("é")]);
        golden.decodes([PathBuf::new(), PathBuf::from("saves/é")]);
    });
}

#[cfg(all(feature = "glam", feature = "half", feature = "rust_decimal", feature = "serde_json"))]
#[test]
fn numbers() {
    use rust_decimal::Decimal;

    Golden::check("everyday-numbers", |golden| {
        golden.decodes([Decimal::new(-150, 2), Decimal::MAX]);
        golden.decodes([half::f16::ONE, half::f16::MIN]);
        golden.decodes([glam::Mat2::from_cols([1.0, 2.0].into(), [3.0, 4.0].into())]);
        golden.decodes([serde_json::json!(null), serde_json::json!({"a": [1, 0.5]})]);
    });
}

#[cfg(feature = "jiff")]
#[test]
fn times() {
    use jiff::{SignedDuration, Timestamp, ZonedDateTime};

    Golden::check("everyday-times", |golden| {
        golden.decodes([Timestamp::MIN, Timestamp::from_millisecond(-1500).unwrap()]);
        golden.decodes([SignedDuration::MIN, SignedDuration::from_millis(2250)]);
        golden.decodes(["2024-02-29T12:00:01-03:30[-03:30]".parse::<ZonedDateTime>().unwrap()]);
    });
}

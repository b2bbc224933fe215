//! The text of a schema is frozen too, with the names that it gives to built-in types.

use std::marker::PhantomData;
use std::net::{IpAddr, SocketAddr};
use std::num::NonZero;
use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use std::time::{Duration, SystemTime};

use surp::{Encode, Schema};

use crate::shop::Catalog;
use crate::support::read_text;

#[track_caller]
fn frozen<T: Encode>(file: &str) -> Schema {
    let text = read_text(file);
    let schema: Schema = text.parse().unwrap();
    assert_eq!(schema, Schema::of::<T>());
    assert_eq!(schema.to_string(), text);
    schema
}

#[test]
fn a_schema_keeps_its_text_and_its_fingerprint() {
    assert_eq!(frozen::<Catalog>("catalog.schema").fingerprint(), 0xd30c_3291_0c08_1efb);
}

#[test]
fn standard_types_keep_their_names() {
    type Ranges = (Range<u8>, RangeInclusive<u8>, RangeFrom<u8>, RangeTo<u8>, RangeToInclusive<u8>);
    frozen::<(NonZero<u8>, Duration, SystemTime, IpAddr, SocketAddr, Ranges, PhantomData<u8>)>(
        "standard.schema",
    );
}

#[cfg(all(feature = "chrono", feature = "uuid"))]
#[test]
fn other_crates_types_keep_their_names() {
    use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};

    type Times =
        (DateTime<Utc>, DateTime<FixedOffset>, NaiveDateTime, NaiveDate, NaiveTime, TimeDelta);
    frozen::<(Times, uuid::Uuid)>("foreign.schema");
}

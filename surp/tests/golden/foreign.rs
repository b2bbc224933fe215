//! Other crates' rows of "How Rust types are stored" in `docs/format.md`.

#![cfg(any(feature = "uuid", feature = "bytes", feature = "chrono", feature = "indexmap"))]

use crate::support::Golden;

#[cfg(feature = "uuid")]
#[test]
fn uuid() {
    use uuid::Uuid;

    Golden::check("schema-uuid", |golden| {
        golden.decodes([Uuid::nil(), Uuid::from_u128(0x0011_2233_4455_6677_8899_aabb_ccdd_eeff)]);
    });
}

#[cfg(feature = "bytes")]
#[test]
fn bytes() {
    use bytes::{Bytes, BytesMut};

    Golden::check("schema-bytes", |golden| {
        golden.decodes([Bytes::new(), Bytes::from_static(b"\x00\xff")]);
        golden.decodes([BytesMut::new(), BytesMut::from(&b"\x01\xfe"[..])]);
    });
}

#[cfg(feature = "chrono")]
#[test]
fn chrono() {
    use chrono::{FixedOffset, NaiveDate, TimeDelta};

    let date = |year, month, day| NaiveDate::from_ymd_opt(year, month, day).unwrap();
    let times = [
        date(2024, 2, 29).and_hms_nano_opt(12, 34, 56, 789).unwrap(),
        date(1969, 12, 31).and_hms_milli_opt(23, 59, 58, 250).unwrap(),
        // A leap second.
        date(2016, 12, 31).and_hms_milli_opt(23, 59, 59, 1_500).unwrap(),
    ];
    Golden::check("schema-chrono", |golden| {
        golden.decodes(times);
        golden.decodes(times.map(|time| time.and_utc()));
        golden.decodes(times.map(|time| time.time()));
        golden.decodes([date(1970, 1, 1), date(2024, 2, 29), date(-44, 3, 15)]);
        golden.decodes([TimeDelta::zero(), TimeDelta::milliseconds(-1_250), TimeDelta::days(3)]);
    });

    let offsets = [19_800, -28_800].map(|east| FixedOffset::east_opt(east).unwrap());
    Golden::check("schema-chrono-offsets", |golden| {
        golden.decodes(offsets.map(|offset| times[0].and_utc().with_timezone(&offset)));
    });
    // Equality of times leaves their offsets out.
    for (message, offset) in crate::support::messages("schema-chrono-offsets").iter().zip(offsets) {
        let time: chrono::DateTime<FixedOffset> = surp::decode(message).unwrap();
        assert_eq!(*time.offset(), offset);
    }
}

#[cfg(feature = "indexmap")]
#[test]
fn indexmap() {
    type Set = indexmap::IndexSet<u16, std::hash::RandomState>;
    type Map = indexmap::IndexMap<char, u8, std::hash::RandomState>;

    let (items, entries) = ([300, 1, 20], [('z', 1), ('a', 2)]);
    Golden::check("schema-indexmap", |golden| {
        golden.decodes([(Set::from_iter(items), Map::from_iter(entries))]);
    });
    // Their equality leaves the order out.
    let message = &crate::support::messages("schema-indexmap")[0];
    let (set, map): (Set, Map) = surp::decode(message).unwrap();
    assert_eq!((Vec::from_iter(set), Vec::from_iter(map)), (items.into(), entries.into()));
}

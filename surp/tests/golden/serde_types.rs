//! Serde's data model and its representations of enums, in self-describing mode.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use uuid::Uuid;

use crate::support::Golden;

macro_rules! derived {
    ($($item:item)*) => {$(
        #[derive(Serialize, Deserialize, Debug, PartialEq)]
        $item
    )*};
}

derived! {
    struct Unit;
    struct Newtype(u8);
    struct Tuple(u8, String);
    struct Empty {}
    struct Named { number: i16, text: String }

    #[derive(Eq, PartialOrd, Ord)]
    enum External { Unit, Newtype(u8), Tuple(u8, bool), Struct { field: u8 } }
    #[serde(tag = "kind")]
    enum Internal { Unit, Newtype(Named), Struct { field: u8 } }
    #[serde(tag = "kind", content = "content")]
    enum Adjacent { Unit, Newtype(u8), Tuple(u8, bool), Struct { field: u8 } }
    #[serde(untagged)]
    enum Untagged { Unit, Newtype(u8), Tuple(u8, bool), Struct { field: u8 } }

    #[serde(rename_all = "camelCase")]
    struct Attributed {
        renamed_field: u8,
        #[serde(default, skip_serializing_if = "Option::is_none")] sometimes: Option<u8>,
    }
    struct Flattened {
        own: u8,
        #[serde(flatten)] named: Named,
        #[serde(flatten)] rest: BTreeMap<String, bool>,
    }
}

fn named() -> Named {
    Named { number: -300, text: "said more than once".into() }
}

#[test]
fn scalars() {
    Golden::check("serde-scalars", |golden| {
        golden.deserializes(true);
        golden.deserializes((u8::MAX, u16::MAX, u32::MAX, u64::MAX, u128::MAX));
        golden.deserializes((i8::MIN, i16::MIN, i32::MIN, i64::MIN, i128::MIN));
        golden.deserializes((i8::MAX, i16::MAX, i32::MAX, i64::MAX, i128::MAX));
        golden.deserializes((0_u128, -1_i128, 63_u8, 64_i64));
        golden.deserializes((1.5_f32, 0.1_f64, f32::INFINITY));
        golden.deserializes(['\0', 'é', '\u{10ffff}']);
        golden.deserializes(["", "\"é\\\n🦀", &"long ".repeat(14)].map(String::from));
        golden.deserializes([ByteBuf::new(), ByteBuf::from([0, 255])]);
        golden.deserializes(((), Unit, Newtype(7)));
        golden.deserializes([None, Some(7_u8)]);
        golden.deserializes([None, Some(())]);
        golden.deserializes([None, Some(None), Some(Some(None)), Some(Some(Some(7_u8)))]);
    });
}

#[test]
fn containers() {
    Golden::check("serde-containers", |golden| {
        golden.deserializes([vec![], vec![7_u8], vec![0, 128, 255]]);
        golden.deserializes(Vec::from_iter((-10..10).map(|n: i32| n * 1000)));
        golden.deserializes(Vec::from_iter((0..20).map(|n| n % 3 == 0)));
        golden.deserializes(Vec::from_iter((0..20).map(|n| (n != 9).then_some(f64::from(n)))));
        golden.deserializes((Tuple(7, "a".into()), Empty {}));
        golden.deserializes([named(), named(), named()]);
        golden.deserializes(BTreeMap::from([(String::from("a"), 1), ("k".repeat(65), 2)]));
        golden.deserializes(BTreeMap::from_iter((0..130).map(|n| (format!("k{n}"), n))));
        golden.deserializes(BTreeMap::from([(-1, 'a'), (300, 'b')]));
        golden.deserializes(BTreeMap::from([((1, true), 2)]));
        golden.deserializes(BTreeMap::from([(External::Unit, 1), (External::Newtype(2), 3)]));
        let attributed = |sometimes| Attributed { renamed_field: 1, sometimes };
        golden.deserializes([None, Some(2)].map(attributed));
        let rest = BTreeMap::from([("extra".into(), true)]);
        golden.deserializes(Flattened { own: 1, named: named(), rest });
    });
}

#[test]
fn enums() {
    macro_rules! each_variant {
        ($name:ident) => {
            [$name::Unit, $name::Newtype(1), $name::Tuple(2, true), $name::Struct { field: 3 }]
        };
    }
    Golden::check("serde-enums", |golden| {
        golden.deserializes(each_variant!(External));
        golden.deserializes(each_variant!(Adjacent));
        golden.deserializes(each_variant!(Untagged));
        let internal = [Internal::Unit, Internal::Newtype(named()), Internal::Struct { field: 3 }];
        golden.deserializes(internal);
        golden.deserializes([Ok(1), Err(())]);
    });
}

#[test]
fn types_with_a_compact_form() {
    let v4 = IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1));
    let v6 = IpAddr::V6(Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 1, 2));
    let uuid = Uuid::from_u128(0x0011_2233_4455_6677_8899_aabb_ccdd_eeff);
    Golden::check("serde-compact", |golden| {
        golden.deserializes([v4, v6]);
        golden.deserializes([SocketAddr::new(v4, 8080), SocketAddr::new(v6, 443)]);
        golden.deserializes(uuid);
        golden.deserializes(BTreeMap::from([(uuid, Duration::new(90, 5))]));
    });
}

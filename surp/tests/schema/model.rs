//! Walking a schema through its public types.

use surp::ErrorKind;
use surp::schema::{Kind, Known, Missing, Schema, Type};

const TEXT: &str = "root Row;
    struct Row {
        a @1: Id, b @2: Maybe, c @4: Option<char> = default, d @5: Map<String, [f32; 2]>,
        e @6: Set<(bool,)>, f @7: Vec<Shape>, g @8: Point, h @9: Serde, i @10: Loop,
    }
    transparent Id = Positive;
    checked Positive = NonZero;
    checked NonZero = i16;
    transparent Maybe = Option<f64>;
    enum Shape { Unknown @0 = other, Group @3 { 0: Row } }
    packed Point { x: u8 }
    transparent Loop = Loop;";

fn kind(ty: Type<'_>) -> String {
    format!("{:?}", ty.kind().map_err(|error| error.kind()))
}

#[test]
fn every_kind_is_seen_through_its_wrappers() {
    let schema: Schema = TEXT.parse().unwrap();
    let Kind::Struct(fields) = schema.root().kind().unwrap() else { panic!() };
    let kinds: Vec<_> = fields.iter().map(|it| (it.id(), it.name(), kind(it.ty()))).collect();
    let expected = [
        (1, "a", "Ok(Int { signed: true, bits: 16 })"),
        (2, "b", "Ok(Option(f64))"),
        (4, "c", "Ok(Option(char))"),
        (5, "d", "Ok(Map((String, [f32; 2])))"),
        (6, "e", "Ok(Set((bool,)))"),
        (7, "f", "Ok(List(Shape))"),
        (8, "g", "Ok(Packed([x @0: u8]))"),
        (9, "h", "Ok(Serde)"),
        (10, "i", &format!("Err({:?})", ErrorKind::InvalidSchema)),
    ];
    assert_eq!(kinds, expected.map(|(id, name, kind)| (id, name, kind.to_owned())));

    let id = fields.get(1).unwrap().ty();
    assert_eq!((id.name(), Vec::from_iter(id.checks())), (Some("Id"), vec!["Positive", "NonZero"]));
    assert!(fields.get(3).is_none());

    let missing = [1, 2, 4, 10].map(|id| fields.get(id).unwrap().when_missing());
    assert_eq!(missing, [Missing::Error, Missing::None, Missing::Default, Missing::Error]);

    let Kind::List(shape) = fields.get(7).unwrap().ty().kind().unwrap() else { panic!() };
    assert_eq!(kind(shape), "Ok(Enum([Unknown @0 [], Group @3 [0 @0: Row]]))");
    let Kind::Enum(variants) = shape.kind().unwrap() else { panic!() };
    assert!(variants.iter().map(|variant| variant.is_other()).eq([true, false]));
}

fn known<T: surp::Encode>() -> Option<Known> {
    let schema = Schema::of::<T>();
    let known = schema.root().known();
    assert!(known.is_none_or(|known| schema.root().name() == Some(known.name())));
    known
}

#[test]
fn the_standard_types_are_known() {
    use std::{net, time};

    assert_eq!(known::<time::SystemTime>(), Some(Known::Timestamp));
    assert_eq!(known::<time::Duration>(), Some(Known::Duration));
    assert_eq!(known::<net::Ipv4Addr>(), Some(Known::Ipv4Addr));
    assert_eq!(known::<net::Ipv6Addr>(), Some(Known::Ipv6Addr));
    assert_eq!(known::<net::IpAddr>(), Some(Known::IpAddr));
    assert_eq!(known::<net::SocketAddrV4>(), Some(Known::SocketAddrV4));
    assert_eq!(known::<net::SocketAddrV6>(), Some(Known::SocketAddrV6));
    assert_eq!(known::<net::SocketAddr>(), Some(Known::SocketAddr));
    assert_eq!(known::<(u64, u32)>(), None);
    assert_eq!(known::<Option<time::Duration>>(), None);
}

#[test]
#[cfg(all(feature = "chrono", feature = "jiff", feature = "half"))]
#[cfg(all(feature = "rust_decimal", feature = "uuid"))]
fn the_types_of_other_crates_are_known() {
    assert_eq!(known::<chrono::DateTime<chrono::FixedOffset>>(), Some(Known::OffsetTimestamp));
    assert_eq!(known::<chrono::NaiveDateTime>(), Some(Known::NaiveDateTime));
    assert_eq!(known::<chrono::NaiveDate>(), Some(Known::NaiveDate));
    assert_eq!(known::<chrono::NaiveTime>(), Some(Known::NaiveTime));
    assert_eq!(known::<chrono::TimeDelta>(), Some(Known::TimeDelta));
    assert_eq!(known::<jiff::SignedDuration>(), Some(Known::TimeDelta));
    assert_eq!(known::<rust_decimal::Decimal>(), Some(Known::Decimal));
    assert_eq!(known::<half::f16>(), Some(Known::F16));
    assert_eq!(known::<half::bf16>(), Some(Known::Bf16));
    assert_eq!(known::<uuid::Uuid>(), Some(Known::Uuid));
}

#[test]
fn a_known_type_has_both_its_name_and_its_form() {
    let known = |text: &str| text.parse::<Schema>().unwrap().root().known();
    let wrapped = "root Id; transparent Id = Valid; checked Valid = Uuid; checked Uuid = [u8; 16];";
    assert_eq!(known(wrapped), Some(Known::Uuid));
    assert_eq!(known("root Uuid; checked Uuid = [u8; 15];"), None);
    assert_eq!(known("root Uuid; transparent Uuid = [u8; 16];"), None);
    assert_eq!(known("root f16; checked f16 = (u16,);"), None);
    assert_eq!(known("root Decimal; checked Decimal = (i128, u8, u8);"), None);
    assert_eq!(known("root IpAddr; enum IpAddr { V4 { 0: IpAddr }, V6 { 0: IpAddr } }"), None);
}

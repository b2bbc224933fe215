//! Walking a schema through its public types.

use surp::ErrorKind;
use surp::schema::{Kind, Missing, Schema, Type};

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

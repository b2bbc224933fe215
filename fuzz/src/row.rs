//! A record with a field for each kind of column.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use serde::{Deserialize, Serialize};
use surp::{Decode, Encode, Value, View};

use crate::impl_draw;

/// Declares structs that both modes can store, and that are drawn field by field.
macro_rules! records {
    ($($(#[$meta:meta])* $name:ident { $($(#[$on:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Encode, Decode, View)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$on])* pub $field: $type,)*
        }

        impl_draw! { dice: for $name => Self { $($field: dice.draw(),)* }; }
    )*};
}

records! {
    Row {
        small: u8,
        signed: i64,
        name: String,
        twice: Option<Option<i16>>,
        shape: Shape,
        run: Vec<i32>,
        words: Vec<String>,
        extra: Option<Box<Extra>>,
    }

    /// The rarer kinds, behind an option so that long lists of rows can be cheap.
    Extra {
        flags: Vec<bool>,
        bytes: Vec<u8>,
        ids: Vec<u64>,
        wide: (u128, i128),
        letter: char,
        ratio: f32,
        precise: Vec<f64>,
        grid: [u16; 3],
        point: Point,
        map: BTreeMap<String, i8>,
        address: Ipv4Addr,
        #[surp(serde)]
        tree: Value,
    }

    #[derive(Copy)]
    #[surp(packed)]
    Point {
        x: f32,
        tag: [u8; 2],
        z: i64,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Encode, Decode, View)]
pub enum Shape {
    Dot,
    Blank,
    Circle { radius: u32 },
    Path(String, Vec<Point>),
    Group(Vec<Shape>),
}

impl_draw! { dice:
    for Ipv4Addr => Self::from_bits(dice.draw());
    for Shape => shape(dice, 6);
}

fn shape(dice: &mut crate::draw::Dice<'_>, depth: usize) -> Shape {
    match dice.below(if depth == 0 { 4 } else { 5 }) {
        0 => Shape::Dot,
        1 => Shape::Blank,
        2 => Shape::Circle { radius: dice.draw() },
        3 => Shape::Path(dice.draw(), dice.draw()),
        _ => Shape::Group(dice.list(|dice| shape(dice, depth - 1))),
    }
}

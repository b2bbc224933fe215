//! The bytes that the writer chooses. A change here must still be within `docs/format.md`.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::time::Duration;

use surp::view::Serde;

use crate::support::*;

#[test]
fn every_kind_of_column() {
    derived! { struct Gaps(#[surp(id = 2)] u8, #[surp(id = 300)] u8); }
    let mut lines = Vec::new();
    macro_rules! show {
        ($options:expr; $($value:expr),* $(,)?) => {$(
            round_trip(&$value);
            let message = $options.encode(&$value).unwrap();
            let hex: Vec<String> = message.iter().map(|byte| format!("{byte:02x}")).collect();
            lines.push(format!("{}\n    {}", stringify!($value), hex.join(" ")));
        )*};
    }
    let text = String::from;
    show! { surp::Options::new();
        31u8, 32u8, 300u64, -1i8, u128::MAX, 'é', true, 1.5f32, 1.5f64, text("hi"), (), Gaps(1, 2),
        None::<u8>, Some(5u8), Some(None::<u8>), Mode::Off, Mode::Level(2), Serde(5u8),
        Point { x: 1.0, y: 2.0, layer: 3 }, Duration::new(1, 2), Ipv4Addr::LOCALHOST,
        vec![1u8, 2], vec![1u16, 2, 3], vec![0u16; 16], vec![-1i16, 1], vec![true, false, true],
        vec![1000u32, 1001, 1002, 1003], vec![text("a"), text("bc")], BTreeMap::from([(1u8, true)]),
        vec![vec![text("a")], vec![text("bc"), text("")]], cycle(&[None, Some(7u8)], 17),
        modes(), vec![(); 257],
    }
    show!(DEDUP; cycle(&[text("north"), text("south")], 6));
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn a_long_run_of_any_width_holds_the_low_bytes_of_each_item() {
    for (width, len) in (2..8).flat_map(|width| [256, 257, 1003].map(|len| (width, len))) {
        let scattered = |index: i64| index.wrapping_mul(0x5851_F42D_4C95_7F2D) >> (64 - 8 * width);
        let items = Vec::from_iter((0..len).map(scattered));
        let low = items.iter().flat_map(|item| item.to_le_bytes().into_iter().take(width));
        let bytes = surp::encode(&items).unwrap();
        assert!(bytes.ends_with(&Vec::from_iter(low)), "{len} items of {width} bytes");
        assert_eq!(surp::decode::<Vec<i64>>(&bytes).unwrap(), items);
    }
}

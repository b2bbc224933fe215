//! The text notation.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use surp::text::{documents, parse, print};
use surp::{ErrorKind, Options, Value};

fn any_value() -> impl Strategy<Value = Value> {
    let words = ["", "null", "true", "inf", "NaN", "Some", "b64", "b", "_", "é", "1a", "a b", "//"];
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (any::<i128>(), 0..128).prop_map(|(bits, shift)| Value::from(bits >> shift)),
        any::<u128>().prop_map(Value::BigUint),
        any::<u32>().prop_map(|bits| f32::from_bits(bits).into()),
        any::<u64>().prop_map(|bits| f64::from_bits(bits).into()),
        // Infinities, and NaNs of either sign with any payload.
        (any::<u32>(), 0..32)
            .prop_map(|(bits, shift)| f32::from_bits(bits << shift | 0xFF_u32 << 23).into()),
        (any::<u64>(), 0..64)
            .prop_map(|(bits, shift)| f64::from_bits(bits << shift | 0x7FF_u64 << 52).into()),
        prop::collection::vec(any::<char>(), 0..9).prop_map(|it| String::from_iter(it).into()),
        prop::sample::select(words.to_vec()).prop_map(Value::from),
        prop::collection::vec(any::<u8>(), 0..9).prop_map(Value::Bytes),
    ];
    leaf.prop_recursive(4, 48, 8, |inner| {
        prop_oneof![
            inner.clone().prop_map(|it| Value::Some(it.into())),
            prop::collection::vec(inner.clone(), 0..9).prop_map(Value::from),
            prop::collection::vec((inner.clone(), inner), 0..5)
                .prop_map(|it| Value::Map(it.into())),
        ]
    })
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn printing_and_parsing_gives_the_same_value(value in any_value(), indent in 0..4usize) {
        let text = print(&value, indent);
        prop_assert_eq!(&parse(&text).unwrap(), &value);
        prop_assert!(!text.contains(|c: char| c.is_control() && (c != '\n' || indent == 0)));

        let twice = format!("\u{feff}{text}\n{text}").replace('\n', "\r\n");
        prop_assert_eq!(documents(&twice).map(Result::unwrap).collect::<Vec<_>>(), [value.clone(), value]);
    }

    #[test]
    fn damaged_text_reads_or_is_refused_with_a_place(value in any_value(), at: prop::sample::Index, c: char) {
        let mut chars: Vec<char> = print(&value, 1).chars().collect();
        let at = at.index(chars.len());
        chars[at] = c;
        for text in [&chars[..at], &chars].map(String::from_iter) {
            match parse(&text) {
                Ok(value) => prop_assert_eq!(parse(&print(&value, 0)).unwrap(), value),
                Err(error) => prop_assert!(error.line_and_column().is_some()),
            }
        }
    }
}

const MANUAL: &str = include_str!("../../docs/text.md");

/// The rows of the manual's table that has this heading, without their backticks.
fn examples(heading: &str) -> Vec<(&'static str, &'static str)> {
    let code = |cell: &'static str| match cell.strip_prefix("``") {
        Some(cell) => cell.strip_suffix(" ``").unwrap(),
        None => cell.trim_matches('`'),
    };
    let lines = MANUAL.lines().skip_while(|line| *line != heading).skip(2);
    let rows =
        lines.map_while(|line| line.strip_prefix("| ")?.strip_suffix(" |")?.split_once(" | "));
    let rows = Vec::from_iter(rows.map(|(text, outcome)| (code(text), code(outcome))));
    assert!(!rows.is_empty(), "no table starts with {heading}");
    rows
}

#[test]
fn the_manuals_examples_read_as_it_says() {
    for (text, printed) in examples("| Text | Prints as |") {
        assert_eq!(print(&parse(text).unwrap(), 0), printed);
    }
    for (text, message) in examples("| Text | Is refused with |") {
        assert_eq!(parse(text).unwrap_err().message(), message);
    }
    let opening = MANUAL.split("```").find_map(|block| block.strip_prefix("surp")).unwrap();
    assert_eq!(parse(opening).unwrap()["photo"].as_bytes(), Some(&b"hi"[..]));
}

#[test]
fn json_is_text() {
    let json = r#"{"a\/\b\f\u00e9\ud83e\udd80": [1, -2.5E-3, 1e2, true, null, {}], "": []}"#;
    assert_eq!(parse(json).unwrap(), serde_json::from_str::<Value>(json).unwrap());
}

#[test]
fn an_f32_is_rounded_once() {
    assert_eq!(parse("7.038531e-26::f32").unwrap(), Value::F32(7.038531e-26));
    assert_eq!(parse("16777217.0000000001::f32").unwrap(), Value::F32(16_777_218.0));
}

#[test]
fn values_are_laid_out_for_an_editor() {
    let mut value = parse(
        r#"{name: "A\u{202e}\u{1b}é"; "a b": {}; [1, {x: 2}]: [[], {k: Some(null)}]; long: 0; nan: [NaN, -NaN(0x1)::f32]}"#,
    )
    .unwrap();
    *value.get_mut("long").unwrap() = Vec::from_iter(1000..1030).into();
    insta::assert_snapshot!(print(&value, 2));
}

#[test]
fn a_mistake_shows_its_place_and_what_was_expected() {
    let long = format!("[{0}?{0}]", "1234, ".repeat(40));
    let texts = [
        "",
        "{\n  a: 1\n  b: 2;\n}",
        "\u{feff}{\r\n\tname: Ada;\r\n}",
        "\u{feff}[é]",
        "[1,\r2,\r,]",
        "{a: [1, 2};",
        "{\n  a: [1,\n",
        "{a: 1;;}",
        "{a = 1}",
        "[\"one,\n\"two\"]",
        "[“a”]",
        "[None]",
        r#""C:\Users""#,
        r#""\ud800""#,
        "[1,\u{a0}2]",
        "[\u{1b}[2J]",
        "0x10",
        "1.e3",
        "340282366920938463463374607431768211456",
        "[1e39::f32]",
        "1e-999",
        "NaN(0x0)",
        "256::u8",
        "\"1\"::u8",
        "b64#a",
        "Some(1, 2)",
        "1 /* /* */",
        "1 2",
        &long,
    ];
    insta::assert_snapshot!(texts.map(|text| format!("{:?}\n", parse(text).unwrap_err())).concat());
}

#[test]
fn documents_end_after_a_mistake() {
    let found: Vec<_> =
        documents("1;\n2\n?\n4").map(|it| it.map_err(|it| it.line_and_column())).collect();
    assert_eq!(found, [Ok(1.into()), Ok(2.into()), Err(Some((3, 1)))]);
    assert_eq!(documents(" // nothing\n").count(), 0);
}

#[test]
fn nesting_is_limited_through_every_container() {
    for (open, close) in [("[", "]"), ("{a:", "}"), ("{", ":1}"), ("Some([", "])")] {
        let nested = |depth: usize| format!("{}1{}", open.repeat(depth), close.repeat(depth));
        assert_eq!(
            parse(&print(&parse(&nested(256)).unwrap(), 2)).unwrap(),
            parse(&nested(256)).unwrap()
        );
        assert_eq!(parse(&nested(257)).unwrap_err().kind(), ErrorKind::DepthLimit);
    }
    assert_eq!(parse(&"Some(".repeat(1_000_000)).unwrap_err().kind(), ErrorKind::DepthLimit);
    assert_eq!(
        parse(&format!("{}{}1", "/*".repeat(100_000), "*/".repeat(100_000))).unwrap(),
        1.into()
    );
}

#[test]
fn a_value_of_any_depth_prints_in_linear_space() {
    let deep = (0..50_000).fold(Value::Null, |inner, _| vec![inner].into());
    assert_eq!(print(&deep, 0).len(), 100_004);
    assert!(print(&deep, usize::MAX).len() < 600 * 50_000);
}

#[test]
fn memory_can_be_limited() {
    let (options, text) = (Options::new().max_alloc(1000), format!("[{}]", "0,".repeat(100)));
    assert_eq!(options.parse_text(&text).unwrap_err().kind(), ErrorKind::MemoryLimit);
}

//! Types from other crates that lean on a format's finer points.

use chrono::{DateTime, FixedOffset, Utc};
use rust_decimal::Decimal;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;
use serde_json::value::RawValue;

use crate::support::*;

#[test]
fn types_that_need_self_description_round_trip() {
    let row = (Decimal::new(150, 2), json!({"a": [null, 2, -1.5, "x", {}], "n": 5}));
    round_trip(&row);
    assert_eq!(read_as::<Decimal>(&row.0).unwrap().to_string(), "1.50");
    assert_eq!(read_as::<serde_json::Value>(&orders()).unwrap(), json!(orders()));
}

#[test]
fn raw_json_keeps_its_spaces() {
    let raw = RawValue::from_string("[1, 2]".into()).unwrap();
    let message = bytes(&[&raw]);
    assert_eq!(surp::from_slice::<[Box<RawValue>; 1]>(&message).unwrap()[0].get(), "[1, 2]");
    assert_eq!(surp::get::<&RawValue>(&message, "[0]").unwrap().get(), "[1, 2]");
}

const TOKEN: &str = "$serde_json::private::Number";

/// Writes what serde_json's numbers do under `arbitrary_precision`, then any more fields.
struct JsonNumber<'a>(&'a str, &'static [&'static str]);

impl Serialize for JsonNumber<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct(TOKEN, 1)?;
        fields.serialize_field(TOKEN, self.0)?;
        self.1.iter().try_for_each(|name| fields.serialize_field(name, "1"))?;
        fields.end()
    }
}

#[test]
fn exact_json_numbers_are_stored_as_numbers() {
    let numbers = ["5", "-7", "18446744073709551615", "0.1", "1e+300", "0.00001", "5"];
    let numbers = numbers.map(|text| JsonNumber(text, &[]));
    for message in [bytes(&numbers), DEDUP.to_vec(&numbers).unwrap()] {
        let read: surp::Value = surp::from_slice(&message).unwrap();
        assert_eq!(read.to_string(), "[5, -7, 18446744073709551615, 0.1, 1e300, 1e-5, 5]");
    }
}

#[test]
fn every_float_that_serde_json_prints_is_stored_as_a_float() {
    let powers = (-30..30).map(|power| format!("1e{power}").parse().unwrap());
    let scattered = (0..20_000u32).map(|step| f32::from_bits(step.wrapping_mul(0x9E37_79B9)));
    for narrow in scattered.chain(powers).chain([542.566_2, -0.0]).filter(|float| float.is_finite())
    {
        let wide = f64::from(narrow);
        let texts = [
            json!(wide).to_string(),
            json!(wide / 3.0).to_string(),
            serde_json::to_string(&narrow).unwrap(),
        ];
        for text in texts {
            let read = read_as::<f64>(&JsonNumber(&text, &[])).expect(&text);
            assert_eq!(read.to_bits(), text.parse::<f64>().unwrap().to_bits(), "{text}");
        }
    }
}

#[test]
fn other_json_numbers_keep_their_text() {
    for text in [
        "1e400",
        "1234567890123456789012345678901234567890",
        "1.50",
        "-0",
        "1e2",
        "0.10000000000000001",
    ] {
        assert_eq!(surp::to_value(&JsonNumber(text, &[])).unwrap(), map([(TOKEN, text)]));
    }
}

#[test]
fn a_struct_that_only_starts_like_a_json_number_stays_a_struct() {
    for more in [&["next"], &[TOKEN]] {
        let read = surp::to_value(&JsonNumber("5", more)).unwrap();
        assert_eq!(read, map([(TOKEN, "5"), (more[0], "1")]));
    }
}

#[test]
fn a_toml_datetime_stays_a_datetime() {
    let table: toml::Value = toml::from_str("at = 2031-04-05T06:07:08Z").unwrap();
    round_trip(&table);
    assert!(read_as::<toml::Value>(&table).unwrap()["at"].is_datetime());
}

#[test]
fn timestamps_keep_nanoseconds_and_offset() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Millis(#[serde(with = "chrono::serde::ts_milliseconds")] DateTime<Utc>);

    let text = "2031-04-05T06:07:08.123456789+05:45";
    let time = DateTime::parse_from_rfc3339(text).unwrap();
    assert_eq!(read_as::<DateTime<FixedOffset>>(&time).unwrap().to_rfc3339(), text);
    round_trip(&[-5, 0, 1 << 40].map(|n| Millis(DateTime::from_timestamp_millis(n).unwrap())));
}

//! Records that `SchemaWriter::write` copies into columns until their block ends.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use surp::file::{Config, SchemaWriter};
use surp::{Decode, DecodeAs, Encode, EncodeAs, ErrorKind};

use crate::support::reader;

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
enum Shape {
    Dot,
    Line(f32, Option<Option<u8>>),
    Group { name: String, parts: Vec<Shape>, check: Checked },
}

/// 1 is refused, and 2 panics.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[surp(as = Checked)]
struct Checked(u8);

impl EncodeAs<Self> for Checked {
    type Stored<'a> = u8;
    type Error = &'static str;

    fn encode_as(value: &Self) -> Result<u8, Self::Error> {
        assert_ne!(value.0, 2, "as the test intends");
        if value.0 == 1 { Err("refused") } else { Ok(value.0) }
    }
}

impl DecodeAs<Self> for Checked {
    type Stored = u8;
    type Error = &'static str;

    fn decode_as(stored: u8) -> Result<Self, Self::Error> {
        Ok(Self(stored))
    }
}

type Lists = (Vec<u8>, Vec<i32>, Vec<bool>, [f64; 2], Vec<usize>, BTreeSet<u16>);

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct Record {
    #[surp(id = 1)]
    numbers: (i16, u64, i128, bool, char, Duration),
    #[surp(id = 4)]
    lists: Lists,
    #[surp(id = 5)]
    map: BTreeMap<String, Result<u8, Box<str>>>,
    #[surp(id = 9)]
    shape: Option<Shape>,
}

fn record(n: usize, check: u8) -> Record {
    let leaf = |n: usize| match n % 4 {
        0 => Shape::Dot,
        kind => Shape::Line(n as f32, [None, Some(None), Some(Some(7))][kind - 1]),
    };
    let group = |inner, check| Shape::Group {
        name: "g".repeat(n % 3),
        parts: vec![leaf(n), inner],
        check: Checked(check),
    };
    let depth = if n % 50 == 7 { 30 } else { n % 3 };
    let shape = (0..depth).fold(leaf(n + 1), |inner, _| group(inner, 0));
    let (len, letter) = (n % 5, char::from(n as u8));
    let outcome = if len == 2 { Err("no".into()) } else { Ok(n as u8) };
    Record {
        numbers: (
            -(n as i16),
            n as u64 * 999,
            (n as i128) << 70,
            len == 1,
            letter,
            Duration::from_millis(n as u64),
        ),
        lists: (
            vec![n as u8; len],
            vec![-9; len],
            vec![true; len],
            [0.5, n as f64],
            vec![n; len],
            (0..len as u16).collect(),
        ),
        map: (0..len).map(|key| (key.to_string(), outcome.clone())).collect(),
        shape: if check > 0 { Some(group(shape, check)) } else { (len > 0).then_some(shape) },
    }
}

fn written(config: Config, write: impl FnOnce(&mut SchemaWriter<Vec<u8>, Record>)) -> Vec<u8> {
    let mut writer = SchemaWriter::new(Vec::new(), config).unwrap();
    write(&mut writer);
    writer.finish().unwrap()
}

#[test]
fn every_kind_of_field_comes_back_and_is_stored_in_columns() {
    let records = Vec::from_iter((0..1500).map(|n| record(n, 0)));
    let [.., file] = [0, 3000, 1 << 20].map(|block_size| {
        let config = Config::new().block_size(block_size);
        let file = written(config, |writer| {
            records.iter().for_each(|it| writer.write_borrowed(it).unwrap())
        });
        assert!(reader(&file).decode::<Record>().map(Result::unwrap).eq(records.iter().cloned()));
        file
    });
    assert!(file.len() < surp::encode(&records).unwrap().len() * 21 / 20 + 1000);
}

#[test]
fn a_record_that_fails_or_panics_halfway_leaves_nothing() {
    let clean =
        written(Config::new(), |writer| (0..200).for_each(|n| writer.write(record(n, 0)).unwrap()));
    let disturbed = written(Config::new(), |writer| {
        for n in 0..200 {
            let error = writer.write(record(n + 1, 1)).unwrap_err();
            assert_eq!(error.to_string(), "shape.Group.check: refused");
            writer.write(record(n, 0)).unwrap();
            if n % 99 == 1 {
                assert!(catch_unwind(AssertUnwindSafe(|| writer.write(record(n, 2)))).is_err());
            }
        }
    });
    assert_eq!(disturbed, clean);
}

#[test]
fn a_writer_takes_records_that_borrow_for_less_than_its_life() {
    let mut writer = SchemaWriter::<_, (&str, &[u8])>::new(Vec::new(), Config::new()).unwrap();
    for n in 0..3 {
        let request = n.to_string();
        writer.write_borrowed(&(request.as_str(), request.as_bytes())).unwrap();
    }
    assert_eq!(writer.write_borrowed(&("text", 7)).unwrap_err().kind(), ErrorKind::TypeMismatch);

    let file = writer.finish().unwrap();
    let texts = reader(&file).decode::<(String, Vec<u8>)>().map(|it| it.unwrap().0);
    assert_eq!(Vec::from_iter(texts), ["0", "1", "2"]);
}

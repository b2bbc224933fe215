//! Writes arbitrary values in both modes, with each option, and reads them back.

#![no_main]

use std::fmt::Debug;

use libfuzzer_sys::fuzz_target;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use surp::arrays::Codec;
use surp::{DecodeOwned, Encode, ErrorKind, Options, Value};
use surp_fuzz::assert_same;
use surp_fuzz::draw::Dice;
use surp_fuzz::message::ROOMY;
use surp_fuzz::row::Row;

/// What follows each message, and must be left over by every reader.
const NEXT: &[u8] = b"\x88next";

fuzz_target!(|input: &[u8]| {
    let dice = &mut Dice::new(input);
    let options = ROOMY.compact_types(dice.draw()).dedup(dice.draw());
    let shallow = dice.below(6);
    match dice.below(4) {
        0 => self_describing(&dice.draw::<Value>(), options, shallow),
        1 => self_describing(&dice.draw::<Vec<Row>>(), options, shallow),
        2 => schema_mode(&dice.draw::<Row>(), options, shallow),
        _ => schema_mode(&dice.draw::<Vec<Row>>(), options, shallow),
    }
});

/// The message for `options`, and the one without `dedup`, which must be no smaller than with it.
fn written(
    options: Options,
    write: impl Fn(Options) -> surp::Result<Vec<u8>>,
) -> (Vec<u8>, Vec<u8>) {
    let [plain, deduped] = [false, true].map(|on| write(options.dedup(on)).unwrap());
    assert!(deduped.len() <= plain.len());
    (if options == options.dedup(true) { deduped } else { plain.clone() }, plain)
}

fn self_describing<T>(value: &T, options: Options, shallow: usize)
where
    T: Serialize + DeserializeOwned + PartialEq + Debug,
{
    let (bytes, plain) = written(options, |options| options.to_vec(value));

    let stream = [&bytes, NEXT].concat();
    let (typed, after_typed) = ROOMY.take_from_slice::<T>(&stream).unwrap();
    let (tree, after_tree) = ROOMY.take_from_slice::<Value>(&stream).unwrap();
    let (_, after_skip) = ROOMY.take_from_slice::<IgnoredAny>(&stream).unwrap();
    assert_eq!([after_typed, after_tree, after_skip], [NEXT; 3]);
    assert_same(&typed, value);
    assert_eq!(tree, ROOMY.from_slice::<Value>(&plain).unwrap());
    assert_same(&options.from_value(tree).unwrap(), value);

    // The failure comes after the whole value, when the tables are at their fullest.
    let mut serializer = options.serializer();
    assert!((value, Refused).serialize(&mut serializer).is_err());
    assert!(serializer.finish().is_err());
    typed.serialize(&mut serializer).unwrap();
    assert_eq!(serializer.finish().unwrap(), bytes);

    let shallow = options.max_depth(shallow);
    match shallow.to_vec(value) {
        Ok(bytes) => drop(shallow.from_slice::<T>(&bytes).expect("one limit serves both ways")),
        Err(error) => assert_eq!(error.kind(), ErrorKind::DepthLimit),
    }
}

fn schema_mode<T>(value: &T, options: Options, shallow: usize)
where
    T: Encode + DecodeOwned + PartialEq + Debug,
{
    let (bytes, plain) = written(options, |options| options.encode(value));

    let stream = [&bytes, NEXT].concat();
    let (typed, after_typed) = ROOMY.decode_take::<T>(&stream).unwrap();
    let (tree, after_tree) = ROOMY.decode_take::<Value>(&stream).unwrap();
    assert_eq!([after_typed, after_tree], [NEXT; 2]);
    assert_same(&typed, value);
    assert_eq!(tree, ROOMY.decode::<Value>(&plain).unwrap());
    let schema = surp::Schema::of::<T>();
    for codec in [Codec::new(), Codec::new().schema(&schema)].map(|it| it.options(options)) {
        let again = codec.encode(&codec.decode(&bytes).unwrap()).unwrap();
        assert_same(&ROOMY.decode::<T>(&again).unwrap(), value);
    }
    // A unit knows no fields, so it skips the whole value as field 0.
    ROOMY.decode::<()>(&options.encode(&(value,)).unwrap()).unwrap();

    let (shallow, mut buffer) = (options.max_depth(shallow), NEXT.to_vec());
    match shallow.encode_into(value, &mut buffer) {
        Ok(()) => {
            let message = buffer.split_off(NEXT.len());
            shallow.decode::<T>(&message).expect("one limit serves both ways");
        }
        Err(error) => assert_eq!(error.kind(), ErrorKind::DepthLimit),
    }
    options.encode_into(&typed, &mut buffer).unwrap();
    assert_eq!(buffer, [NEXT, &bytes].concat());
}

struct Refused;

impl Serialize for Refused {
    fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(serde::ser::Error::custom("refused"))
    }
}

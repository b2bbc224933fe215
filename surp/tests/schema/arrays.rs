//! Columns without Rust types, against the typed path.

use std::collections::BTreeMap;

use proptest::prelude::*;
use surp::arrays::{Array, Bits, Codec, Field};
use surp::{Decode, DecodeOwned, Encode, ErrorKind, Options, Schema, Value};

use crate::support::*;

/// With and without a schema, arrays write back what both typed and untyped readers saw.
#[track_caller]
fn assert_survives<T: Encode + DecodeOwned + PartialEq + std::fmt::Debug>(items: &[T]) {
    let schema = Schema::of::<T>();
    for options in [Options::new(), Options::new().dedup(true)] {
        let bytes = options.encode(items).unwrap();
        for codec in [Codec::new(), Codec::new().schema(&schema)].map(|it| it.options(options)) {
            let array = codec.decode_list(&bytes).unwrap();
            assert_eq!(array.len(), items.len());
            assert_eq!(surp::decode::<Vec<T>>(&codec.encode_list(&array).unwrap()).unwrap(), items);
            for item in items.iter().take(3) {
                let row = codec.decode(&encoded(item)).unwrap();
                assert_eq!(&surp::decode::<T>(&codec.encode(&row).unwrap()).unwrap(), item);
            }
        }
    }
}

#[test]
fn rows_of_every_kind_survive_at_every_length() {
    LENGTHS.into_iter().for_each(|len| assert_survives(&rows(len)));
}

#[test]
fn options_that_start_in_a_later_block_survive() {
    let late = |n: u32| (n >= 300).then_some(n);
    assert_survives(&Vec::from_iter((0..600).map(|n| (late(n), Some(late(n)), late(n).map(late)))));
    assert_survives(&Vec::from_iter((0..600).map(|n| late(n).map(|n| (n.to_string(), vec![n])))));
    assert_survives::<Option<Option<u8>>>(&[None; 300]);
}

#[test]
fn integers_without_a_schema_take_the_first_type_that_holds_them() {
    fn read<T: Encode + Clone>(first: T, last: T) -> Array {
        let rows = [vec![(first,); 256], vec![(last,)]].concat();
        Codec::new().decode_list(&encoded(&rows)).unwrap().field(0).unwrap().clone()
    }
    assert!(matches!(read(1, -1), Array::I64(all) if all[255..] == [1, -1]));
    assert!(matches!(read(1, u64::MAX), Array::U64(all) if all[255..] == [1, u64::MAX]));
    assert!(matches!(read(-1, 1i128 << 63), Array::I128(all) if all[255..] == [-1, 1 << 63]));
    assert!(matches!(read(1, u128::MAX), Array::U128(all) if all[255..] == [1, u128::MAX]));
}

#[test]
fn buffers_are_laid_out_as_in_arrow() {
    let array = Codec::new().decode_list(&encoded(&[Some("ab"), None, Some("c")])).unwrap();
    let values = Array::Text { offsets: vec![0, 2, 2, 3], text: "abc".into() }.into();
    assert_eq!(array, Array::Option { validity: Bits::from_iter([true, false, true]), values });
}

#[test]
fn a_schema_checks_values_both_ways_and_as_a_tree() {
    fn refusal<T: Encode>(value: &impl Encode) -> ErrorKind {
        let (schema, bytes) = (Schema::of::<T>(), encoded(value));
        let (codec, unchecked) =
            (Codec::new().schema(&schema), Codec::new().decode(&bytes).unwrap());
        let kind = codec.decode(&bytes).unwrap_err().kind();
        assert_eq!(codec.encode(&unchecked).unwrap_err().kind(), kind);
        assert_eq!(schema.decode(&bytes).unwrap_err().kind(), kind);
        kind
    }
    assert_eq!(refusal::<u8>(&70_000), ErrorKind::OutOfRange);
    assert_eq!(refusal::<Vec<i8>>(&[1, 128]), ErrorKind::OutOfRange);
    assert_eq!(refusal::<u128>(&-1), ErrorKind::OutOfRange);
    assert_eq!(refusal::<char>(&0xD800), ErrorKind::OutOfRange);
    assert_eq!(refusal::<f32>(&0.1f64), ErrorKind::OutOfRange);
    assert_eq!(refusal::<[u8; 3]>(&[1u8, 2]), ErrorKind::InvalidLength);
    assert_eq!(refusal::<String>(&1), ErrorKind::TypeMismatch);
    assert_eq!(refusal::<u8>(&None::<u8>), ErrorKind::TypeMismatch);
}

#[derive(Encode, Decode, Debug, PartialEq)]
struct Grown {
    id: u8,
    note: Option<String>,
    #[surp(default = seven)]
    size: u8,
}

fn seven() -> u8 {
    7
}

#[test]
fn missing_fields_follow_the_rules_and_stay_missing() {
    let schema = Schema::of::<Grown>();
    let codec = Codec::new().schema(&schema);
    let mut array = codec.decode_list(&encoded(&[(1,), (2,)])).unwrap();
    let grown = |id, size| Grown { id, note: None, size };
    let read =
        |array: &Array| surp::decode::<Vec<Grown>>(&codec.encode_list(array).unwrap()).unwrap();
    assert_eq!(read(&array), [grown(1, 7), grown(2, 7)]);

    let Array::Record { fields, .. } = &mut array else { panic!("{array:?}") };
    (fields[2].values, fields[2].stored) =
        (Array::U8(vec![0, 9]), Some(Bits::from_iter([false, true])));
    assert_eq!(read(&array), [grown(1, 7), grown(2, 9)]);
    assert_eq!(failure(codec.decode(&encoded(&()))), (ErrorKind::MissingField, "id".into()));
}

#[test]
fn only_chosen_fields_are_read() {
    type Item = (String, Vec<Option<(u8, u16)>>, BTreeMap<u8, bool>);
    let items: Vec<Item> = vec![("a".into(), vec![Some((1, 2)), None], [(1, true)].into()); 300];
    let schema = Schema::of::<Item>();
    let choose = |paths: &[&str]| {
        Codec::new().schema(&schema).fields(paths.iter().copied()).decode_list(&encoded(&items))
    };
    let shown = |array: Array| {
        surp::decode::<Vec<Value>>(&Codec::new().encode_list(&array).unwrap()).unwrap()[299]
            .to_string()
    };
    assert_eq!(shown(choose(&["1.1", "2.0"]).unwrap()), "{1: [{1: 2}, null], 2: [{0: 1}]}");
    assert_eq!(shown(choose(&["1.1", "1"]).unwrap()), "{1: [{0: 1, 1: 2}, null]}");
    assert_eq!(choose(&["1.2"]).unwrap_err().kind(), ErrorKind::InvalidPath);
}

#[test]
fn arrays_whose_parts_disagree_are_refused() {
    let one = || Array::U8(vec![1]);
    let unsound = [
        Array::Empty(1),
        Array::Text { offsets: vec![0, 1], text: "é".into() },
        Array::Text { offsets: vec![-1, 0], text: String::new() },
        Array::Serde { offsets: vec![0, 1], messages: vec![5] },
        Array::List { offsets: vec![0, 2], items: one().into() },
        Array::Option { validity: Bits::from_iter([true, true]), values: one().into() },
        Array::Record { len: 2, fields: vec![Field::new(0, one())] },
        Array::Record { len: 1, fields: vec![Field::new(1, one()), Field::new(1, one())] },
        Array::Packed { len: 1, fields: vec![] },
        Array::Enum { ids: vec![3], offsets: vec![0], payloads: vec![] },
    ];
    for array in unsound {
        assert_eq!(
            Codec::new().encode_list(&array).unwrap_err().kind(),
            ErrorKind::InvalidValue,
            "{array:?}"
        );
    }
}

#[test]
fn constant_columns_and_placeholders_count_against_the_limit() {
    let tight = Codec::new().options(Options::new().max_alloc(100_000));
    let mut sparse = vec![None; 20_000];
    sparse[0] = Some((1u64, 2u64));
    for bytes in [encoded(&vec![(1, 2); 20_000]), encoded(&sparse)] {
        assert_eq!(tight.decode_list(&bytes).unwrap_err().kind(), ErrorKind::MemoryLimit);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn damage_that_a_typed_read_accepts_reads_alike_as_arrays(len in 1..12usize, at: prop::sample::Index, byte: u8) {
        let (mut bytes, schema) = (encoded(&rows(len)), Schema::of::<Row>());
        *at.get_mut(&mut bytes) = byte;
        let codec = Codec::new().schema(&schema);
        _ = Codec::new().decode_list(&bytes).map(|array| Codec::new().encode_list(&array));
        let array = codec.decode_list(&bytes);
        if let Ok(typed) = surp::decode::<Vec<Row>>(&bytes) {
            let again = surp::decode::<Vec<Row>>(&codec.encode_list(&array.unwrap()).unwrap());
            prop_assert_eq!(format!("{:?}", again.unwrap()), format!("{typed:?}"));
        }
    }
}

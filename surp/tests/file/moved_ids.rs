//! A file's own schema refuses a type in which a name has another id.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::io::Cursor;
use std::rc::Rc;

use surp::file::{Config, Encoder, Reader, SchemaWriter};
use surp::{Decode, DecodeOwned, Encode, ErrorKind, Schema};

use crate::support::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
struct Transfer {
    payer: u32,
    payee: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
struct Swapped {
    payee: u32,
    payer: u32,
}

#[derive(Debug, Default, Encode, Decode)]
struct Renamed {
    #[surp(id = 0)]
    from: u64,
    #[surp(id = 1)]
    to: u64,
    #[surp(id = 2)]
    note: Option<String>,
}

fn file_with<T: Encode>(record: T) -> Vec<u8> {
    let mut writer = SchemaWriter::new(Vec::new(), Config::new()).unwrap();
    writer.write(record).and_then(|()| writer.finish()).unwrap()
}

fn error_as<T: DecodeOwned>(file: &[u8], config: Config) -> Option<surp::Error> {
    collect(Reader::new(file, config).decode::<T>()).1
}

#[track_caller]
fn assert_names(error: Option<surp::Error>, member: &str) {
    let error = error.expect("the type is refused");
    assert_eq!(error.kind(), ErrorKind::MovedId, "{error}");
    assert!(error.message().contains(member), "{error}");
}

#[test]
fn a_move_is_found_inside_every_container() {
    #[derive(Encode, Decode)]
    #[surp(transparent)]
    struct Transparent<T>(T);
    #[derive(Encode, Decode)]
    enum Tree<T> {
        Fork(Vec<Tree<T>>),
        Leaf { value: T },
    }
    macro_rules! check {
        ($($type:ty = $value:expr;)*) => {$({
            let file = { type T = Transfer; file_with::<$type>($value) };
            { type T = Transfer; assert!(error_as::<$type>(&file, Config::new()).is_none()); }
            type T = Swapped;
            assert_names(error_as::<$type>(&file, Config::new()), "Swapped.payee");
            assert!(error_as::<$type>(&file, Config::new().check_ids(false)).is_none());
        })*};
    }
    let it = Transfer::default();
    check! {
        T = it;
        Option<T> = Some(it);
        Vec<T> = vec![it];
        VecDeque<T> = [it].into();
        [T; 1] = [it];
        Box<T> = it.into();
        Box<[T; 1]> = [it].into();
        Rc<[T]> = [it].into();
        (u8, T) = (0, it);
        BTreeSet<T> = [it].into();
        BTreeMap<u8, T> = [(0, it)].into();
        Result<u8, T> = Err(it);
        std::ops::Range<T> = it..it;
        Transparent<T> = Transparent(it);
        Tree<T> = Tree::Leaf { value: it };
    }
    let file = file_with([it]);
    let mut reader = reader(&file);
    assert_names(
        reader.next_block().unwrap().unwrap().decode::<Cow<'_, [Swapped]>>().err(),
        "payee",
    );
}

#[test]
fn variants_packed_fields_and_types_that_only_decode_are_checked() {
    #[derive(Encode)]
    enum Before {
        Allow,
    }
    #[derive(Decode)]
    enum After {
        Deny,
        Allow,
    }
    assert_names(error_as::<After>(&file_with(Before::Allow), Config::new()), "After::Allow");

    #[derive(Encode)]
    #[surp(packed)]
    struct Point {
        x: f32,
        y: f32,
    }
    #[derive(Decode)]
    #[surp(packed)]
    #[allow(dead_code, reason = "it is refused")]
    struct Flipped {
        y: f32,
        x: f32,
    }
    assert_names(error_as::<Flipped>(&file_with(Point { x: 1.0, y: 2.0 }), Config::new()), ".y");

    #[derive(Decode)]
    #[surp(try_from = Swapped)]
    struct Converted;
    impl From<Swapped> for Converted {
        fn from(_: Swapped) -> Self {
            Self
        }
    }
    assert_names(error_as::<Converted>(&file_with(Transfer::default()), Config::new()), "payee");
}

#[test]
fn a_built_in_type_does_not_pass_for_another() {
    use std::net::Ipv4Addr;
    use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo};
    use std::time::{Duration, SystemTime};

    #[track_caller]
    fn refused_as<T: DecodeOwned>(record: impl Encode) {
        let file = file_with(record);
        let error = error_as::<T>(&file, Config::new()).expect("the type is refused");
        assert_eq!(error.kind(), ErrorKind::TypeMismatch, "{error}");
        assert!(error_as::<T>(&file, Config::new().check_ids(false)).is_none());
    }
    refused_as::<RangeInclusive<u32>>(1u32..5);
    refused_as::<Vec<Option<Range<u8>>>>([1u8..=5]);
    refused_as::<(RangeTo<u8>,)>((1u8..,));
    refused_as::<RangeFrom<u8>>(1u8..5);
    refused_as::<SystemTime>(Duration::from_secs(5));
    refused_as::<char>(65u32);
    refused_as::<Vec<u32>>(['a']);

    assert!(error_as::<Range<u64>>(&file_with(1u8..5), Config::new()).is_none());
    assert!(error_as::<Range<u8>>(&file_with((1u8, 5u8)), Config::new()).is_none());
    assert!(error_as::<[u8; 4]>(&file_with(Ipv4Addr::LOCALHOST), Config::new()).is_none());
}

#[test]
fn each_type_and_each_range_is_checked() {
    let file = file_with(Transfer::default());
    let start = blocks(&file)[0].start as u64;
    let mut reader = Reader::range(Cursor::new(&file), start..u64::MAX, Config::new()).unwrap();
    let block = reader.next_block().unwrap().unwrap();
    for _ in 0..2 {
        assert!(block.decode::<Renamed>().is_ok() && block.decode::<surp::Value>().is_ok());
        assert_names(block.decode::<Swapped>().err(), "payee");
    }
}

#[test]
fn an_append_is_checked_against_earlier_schemas_too() {
    let (_directory, path) = scratch();
    fs::write(&path, file_with(Transfer::default())).unwrap();
    for blocks in [0, 1, 300] {
        if blocks > 0 {
            let mut writer = SchemaWriter::append(&path, Config::new().block_size(0)).unwrap();
            (0..blocks).for_each(|_| writer.write(Renamed::default()).unwrap());
        }
        let before = fs::read(&path).unwrap();
        assert_names(SchemaWriter::<_, Swapped>::append(&path, Config::new()).err(), "payee");
        assert_eq!(fs::read(&path).unwrap(), before);
    }
    SchemaWriter::<_, Swapped>::append(&path, Config::new().check_ids(false)).unwrap();
}

#[test]
fn only_a_breaking_change_is_refused_and_every_swap_is() {
    #[derive(Encode, Decode)]
    struct Row {
        #[surp(id = 0)]
        a: Option<u8>,
        #[surp(id = 1)]
        b: Option<u8>,
        #[surp(id = 3)]
        c: Option<u8>,
    }
    let (own, own_ids) = (Schema::of::<Row>(), [("a", 0), ("b", 1), ("c", 3)]);
    let (mut random, mut refusals) = (numbers(8), 0);
    for _ in 0..500 {
        let mut names = vec!["a", "b", "c", "x", "y"];
        let mut members = Vec::new();
        for id in 0..5 {
            let name = names.swap_remove(random() as usize % names.len());
            members.extend((!random().is_multiple_of(3)).then_some((name, id)));
        }
        let fields = members.iter().map(|(name, id)| format!("{name} @{id}: Option<u8>,"));
        let stored: Schema =
            format!("root Row; struct Row {{ {} }}", String::from_iter(fields)).parse().unwrap();
        let mut encoder = Encoder::new(Some(&stored), Config::new()).unwrap();
        let mut file = encoder.block(&surp::encode(&[()]).unwrap(), 1).unwrap().concat();
        file.extend(encoder.finish());

        let is_refused = error_as::<Row>(&file, Config::new()).is_some();
        let is_safe = !stored.compare(&own).is_breaking() || !own.compare(&stored).is_breaking();
        let has = |members: &[(&str, u32)], id| members.iter().any(|member| member.1 == id);
        let is_swapped = members.iter().any(|&(name, from)| {
            let moved = own_ids.iter().find(|own| own.0 == name && own.1 != from);
            moved.is_some_and(|own| has(&members, own.1) && has(&own_ids, from))
        });
        assert!(if is_refused { !is_safe } else { !is_swapped }, "{stored}");
        refusals += u32::from(is_refused);
    }
    assert!((50..450).contains(&refusals), "{refusals}");
}

#[test]
fn a_required_field_cannot_take_the_id_of_one_that_was_removed() {
    #[derive(Encode)]
    struct Before {
        #[surp(id = 0)]
        payer: u32,
        #[surp(id = 1)]
        payee: u32,
    }
    #[derive(Decode)]
    struct After {
        #[surp(id = 0)]
        payee: u32,
    }
    let file = file_with(Before { payer: 1, payee: 2 });
    assert_names(error_as::<After>(&file, Config::new()), "After.payee");
    assert_eq!(
        Reader::new(&file[..], Config::new().check_ids(false))
            .decode::<After>()
            .next()
            .unwrap()
            .unwrap()
            .payee,
        1
    );
}

#[test]
fn decoding_into_old_records_checks_ids_too() {
    #[derive(surp::Encode)]
    struct Paid {
        payer: u32,
        payee: u32,
    }
    #[derive(surp::Decode)]
    struct Swapped {
        payee: u32,
        payer: u32,
    }

    let mut writer = SchemaWriter::new(Vec::new(), Config::new()).unwrap();
    let file = writer.write(Paid { payer: 1, payee: 2 }).and_then(|()| writer.finish()).unwrap();
    let outcome = reader(&file).decode_next_into(&mut Vec::<Swapped>::new());
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::MovedId);
}

//! An old program keeps what a newer one stored.

#![cfg(all(feature = "derive", feature = "std"))]

use std::collections::{BTreeMap, HashSet};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use surp::file::{Config, Reader, SchemaWriter};
use surp::{Decode, DecodeOwned, Encode, Options, Unknown, View};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Encode, Decode, View)]
struct Old {
    #[surp(id = 1)]
    key: u32,
    #[surp(id = 3)]
    kind: OldKind,
    #[surp(id = 4)]
    parts: Vec<Option<OldPart>>,
    #[surp(unknown)]
    rest: Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Encode, Decode, View)]
struct OldPart(u8, #[surp(unknown)] Unknown);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Encode, Decode, View)]
enum OldKind {
    #[surp(other)]
    Other(Unknown),
    #[default]
    Plain,
    Sized {
        size: u8,
        #[surp(unknown)]
        rest: Unknown,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
struct New {
    #[surp(id = 0)]
    first: Option<String>,
    #[surp(id = 1)]
    key: u32,
    #[surp(id = 2, default)]
    between: BTreeMap<String, Vec<i64>>,
    #[surp(id = 3)]
    kind: NewKind,
    #[surp(id = 4)]
    parts: Vec<Option<NewPart>>,
    #[surp(id = 90)]
    last: Option<Option<f32>>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct NewPart(u8, #[surp(default)] Vec<u8>);

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
enum NewKind {
    Other,
    #[default]
    Plain,
    Sized {
        size: u8,
        unit: Option<char>,
    },
    Bare,
    Named(String, u64),
}

fn new(key: u32) -> New {
    let kinds = [
        NewKind::Other,
        NewKind::Plain,
        NewKind::Sized { size: 3, unit: Some('m') },
        NewKind::Bare,
        NewKind::Named(format!("name {}", key % 4), key.into()),
    ];
    New {
        first: key.is_multiple_of(2).then(|| key.to_string()),
        key,
        between: (0..key % 3).map(|n| (n.to_string(), vec![-i64::from(key); n as usize])).collect(),
        kind: kinds[key as usize % 5].clone(),
        parts: (0..key % 4)
            .map(|n| (n != 1).then(|| NewPart(n as u8, vec![key as u8; 2])))
            .collect(),
        last: [None, Some(None), Some(Some(0.5))][key as usize % 3],
    }
}

fn read_as<T: DecodeOwned>(value: &(impl Encode + ?Sized)) -> T {
    surp::decode(&surp::encode(value).unwrap()).unwrap()
}

#[test]
fn it_is_two_words_that_threads_can_share() {
    fn shareable<T: Send + Sync + Default + Clone + Eq + std::hash::Hash>() -> usize {
        size_of::<T>()
    }
    assert_eq!(shareable::<Unknown>(), 2 * size_of::<usize>());
}

#[test]
fn a_lone_record_keeps_fields_and_variants_at_any_depth() {
    let mut reused = Old::default();
    for key in 0..30 {
        let mut old: Old = read_as(&new(key));
        surp::decode_into(&surp::encode(&new(key)).unwrap(), &mut reused).unwrap();
        assert_eq!(reused, old);
        old.key += 100;
        assert_eq!(read_as::<New>(&old), New { key: key + 100, ..new(key) });
    }
}

#[test]
fn an_untouched_list_is_written_back_in_columns() {
    let news = Vec::from_iter((0..1000).map(new));
    let (before, olds) = (surp::encode(&news).unwrap(), read_as::<Vec<Old>>(&news));
    assert!(surp::encode(&olds).unwrap().len() <= before.len());
    assert_eq!(read_as::<Vec<New>>(&olds), news);
}

#[test]
fn nothing_is_kept_where_all_is_known() {
    let olds = vec![Old { parts: vec![Some(OldPart(1, Unknown::new()))], ..Old::default() }; 40];
    assert_eq!(read_as::<Vec<Old>>(&olds), olds);
    assert!(read_as::<Old>(&olds[0]).rest.is_empty());
}

#[test]
fn equal_content_is_equal_wherever_it_was_read() {
    let listed: Vec<Old> = read_as(&Vec::from_iter((0..300).map(new)));
    let alone = (0..300).map(|key| read_as::<Old>(&new(key)));
    assert_eq!(listed.iter().cloned().chain(alone).collect::<HashSet<_>>().len(), 300);
    assert_eq!(format!("{:?}", listed[4].kind), r#"Other(Unknown(4, {0: "name 0", 1: 4}))"#);
    assert_ne!(listed[2].rest, listed[4].rest);
}

#[test]
fn views_and_files_keep_them_too() {
    let news = Vec::from_iter((0..300).map(new));
    let bytes = surp::encode(&news).unwrap();
    let kinds = surp::view::<Vec<Old>>(&bytes).unwrap().column(|old| old.kind());
    let kinds: Vec<NewKind> = read_as(&kinds.collect::<surp::Result<Vec<_>>>().unwrap());
    assert!(kinds.iter().eq(news.iter().map(|new| &new.kind)));

    let mut writer = SchemaWriter::new(Vec::new(), Config::new()).unwrap();
    read_as::<Vec<Old>>(&news).into_iter().rev().for_each(|old| writer.write(old).unwrap());
    let file = writer.finish().unwrap();
    let read = Reader::new(&file[..], Config::new()).decode::<New>();
    assert!(read.map(Result::unwrap).eq(news.into_iter().rev()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn lists_may_be_reordered_filtered_merged_and_extended(
        lengths in (1..600u32, 1..40u32),
        picks in prop::collection::vec((any::<Index>(), 1..200usize), 0..6),
        is_extended: bool,
        dedup: bool,
    ) {
        let options = Options::new().dedup(dedup);
        let sources = [0..lengths.0, 1000..1000 + lengths.1].map(|keys| Vec::from_iter(keys.map(new)));
        let mut olds = Vec::<Old>::new();
        for source in &sources {
            let mut reused = olds.clone();
            options.decode_into(&options.encode(source).unwrap(), &mut reused).unwrap();
            olds.append(&mut reused);
        }
        let mut pairs = Vec::from_iter(olds.into_iter().zip(sources.concat()));
        if is_extended {
            pairs.insert(1, (Old::default(), New::default()));
            pairs[0].0.parts.push(Some(OldPart(9, Unknown::new())));
            pairs[0].1.parts.push(Some(NewPart(9, vec![])));
        }
        let picked = picks.iter().flat_map(|(at, len)| pairs[at.index(pairs.len())..].iter().take(*len));
        let (olds, news): (Vec<Old>, Vec<New>) = picked.chain(pairs.iter().take(3).rev()).cloned().unzip();

        let bytes = options.encode(&olds).unwrap();
        prop_assert_eq!(&surp::decode::<Vec<New>>(&bytes).unwrap(), &news);
        prop_assert_eq!(&surp::decode::<Vec<Old>>(&bytes).unwrap(), &olds);
    }
}

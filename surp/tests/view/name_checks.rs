//! An edit to a type without ids is an error, by every way of reading, and never another value.

use std::collections::BTreeSet;
use std::fmt::Debug;

use surp::arrays::Codec;
use surp::file::{Config, Reader, SchemaWriter};
use surp::schema::Verdict;
use surp::{Decode, DecodeOwned, Encode, ErrorKind, Options, Schema, Unknown, View};

macro_rules! derived {
    ($($item:item)*) => {$(#[derive(Clone, Debug, Default, PartialEq, Encode, Decode, View)] $item)*};
}

derived! {
    struct Account { id: u64, balance: u64 }
    enum Role { #[default] Guest, User, Admin }
    enum Event { #[default] Ping, Pay { from: u8, to: u8 }, Refund { from: u8, to: u8 } }
}

const ACCOUNT: Account = Account { id: 1, balance: 500 };

/// Item by item, one block, and several blocks.
const LENGTHS: [usize; 4] = [1, 2, 40, 300];

#[track_caller]
fn assert_moved<T>(result: surp::Result<T>, name: &str) {
    let error = result.err().expect("the data is refused");
    assert_eq!(error.kind(), ErrorKind::MovedId, "{error}");
    assert!(error.message().contains(name) && error.message().contains("surp(id"), "{error}");
}

/// Every way to read `old`, and lists of it among `others`, as a `New` gives an error with `name`.
#[track_caller]
fn refused<New, Old>(old: Old, others: &[Old], name: &str)
where
    New: for<'a> View<'a> + DecodeOwned + Default + Clone + 'static,
    Old: Encode + Clone,
{
    let (bytes, schema) = (surp::encode(&old).unwrap(), Schema::of::<New>());
    assert_moved(surp::decode::<New>(&bytes), name);
    assert_moved(surp::decode_into(&bytes, &mut New::default()), name);
    assert_moved(surp::view::<New>(&bytes), name);
    assert_moved(schema.decode(&bytes), name);
    assert_moved(Codec::new().schema(&schema).decode(&bytes), name);
    assert!(Schema::of::<Old>().compare(&schema).is_breaking());

    for len in LENGTHS {
        let mut list = Vec::from_iter(others.iter().chain([&old]).cycle().take(len - 1).cloned());
        list.push(old.clone());
        let bytes = surp::encode(&list).unwrap();
        assert_moved(surp::decode::<Vec<New>>(&bytes), name);
        assert_moved(surp::decode_into(&bytes, &mut vec![New::default(); 3]), name);
        assert_moved(surp::view::<Vec<New>>(&bytes).unwrap().get(len - 1), name);
        assert_moved(Schema::of::<Vec<New>>().decode(&bytes), name);
        assert_moved(Codec::new().schema(&schema).decode_list(&bytes), name);

        let mut writer = SchemaWriter::new(Vec::new(), Config::new()).unwrap();
        let file = writer.write_slice(&list).and_then(|()| writer.finish()).unwrap();
        let error = Reader::new(&file[..], Config::new()).decode::<New>().find_map(Result::err);
        assert_eq!(error.unwrap().kind(), ErrorKind::MovedId);
    }
}

#[test]
fn a_field_that_is_inserted_removed_swapped_replaced_or_compiled_out_is_named() {
    derived! {
        struct Inserted { id: u64, overdraft: Option<u64>, #[surp(default)] balance: u64 }
        struct Removed { balance: u64 }
        struct Swapped { balance: u64, id: u64 }
        struct Replaced { id: u64, limit: u64 }
        struct CompiledOut { #[cfg(any())] id: u64, balance: u64 }
    }
    refused::<Inserted, _>(ACCOUNT, &[], "`overdraft`, probably `balance`");
    refused::<Removed, _>(ACCOUNT, &[], "`balance`");
    refused::<Swapped, _>(ACCOUNT, &[], "`balance`, probably `id`");
    refused::<Replaced, _>(ACCOUNT, &[], "`limit`");
    refused::<CompiledOut, _>(ACCOUNT, &[], "`balance`");
}

#[test]
fn a_variant_that_has_moved_is_named_and_never_passes_for_an_unknown_one() {
    derived! {
        enum Sorted { #[default] Guest, Admin, User }
        enum Shorter { #[default] #[surp(other)] Guest, Admin }
        enum Inserted { #[default] Ping, Pay { from: u8, to: u8 }, Fee { from: u8, to: u8 }, Refund { from: u8, to: u8 } }
        enum Flipped { #[default] Ping, Pay { to: u8, from: u8 } }
    }
    refused::<Sorted, _>(Role::User, &[Role::Guest], "`Admin`, probably `User`");
    refused::<Shorter, _>(Role::Admin, &[Role::Guest], "`Admin` in another place");
    let (pay, refund) = (Event::Pay { from: 1, to: 2 }, Event::Refund { from: 1, to: 2 });
    refused::<Inserted, _>(refund, &[Event::Ping, pay.clone()], "`Fee`, probably `Refund`");
    refused::<Flipped, _>(pay, &[Event::Ping], "`to`, probably `from`");

    // The variants before the edit still read.
    assert_eq!(
        surp::decode::<Sorted>(&surp::encode(&Role::Guest).unwrap()).unwrap(),
        Sorted::Guest
    );
}

#[test]
fn appending_works_both_ways_and_ids_allow_any_name() {
    derived! {
        struct Appended { id: u64, balance: u64, note: Option<String> }
        struct Renamed { #[surp(id = 1)] cents: u64, #[surp(id = 0)] number: u64 }
    }
    fn both_ways<T: Encode + DecodeOwned + Clone + PartialEq + Debug>(new: T) {
        for len in LENGTHS {
            let (olds, news) = (vec![ACCOUNT; len], vec![new.clone(); len]);
            assert_eq!(surp::decode::<Vec<T>>(&surp::encode(&olds).unwrap()).unwrap(), news);
            assert_eq!(surp::decode::<Vec<Account>>(&surp::encode(&news).unwrap()).unwrap(), olds);
        }
        let comparison = Schema::of::<Account>().compare(&Schema::of::<T>());
        assert!(comparison.changes().iter().all(|it| it.new_reading_old() == Verdict::Safe));
    }
    both_ways(Appended { id: 1, balance: 500, note: None });
    both_ways(Renamed { number: 1, cents: 500 });
}

#[test]
fn a_lone_record_pays_a_byte_a_name_and_one_with_ids_nothing() {
    derived! { struct WithIds { #[surp(id = 0)] id: u64, #[surp(id = 1)] balance: u64 } }
    let bare = surp::encode(&(1, 500)).unwrap();
    assert_eq!(surp::encode(&WithIds { id: 1, balance: 500 }).unwrap(), bare);
    assert_eq!(surp::encode(&ACCOUNT).unwrap().len(), bare.len() + 2);
}

#[test]
fn an_edit_by_a_type_that_has_changed_is_refused_and_changes_nothing() {
    derived! { struct Swapped { balance: u64, id: u64 } }
    for len in LENGTHS {
        let before = surp::encode(&vec![ACCOUNT; len]).unwrap();
        let mut bytes = before.clone();
        let mut editor = surp::edit::<Vec<Swapped>>(&mut bytes);
        assert_moved(editor.set(|all| all.at(0).balance(), &7), "`balance`");
        assert_moved(editor.set(|all| all.at(0), &Swapped::default()), "`balance`");
        assert_moved(editor.update_each(|all| all, |it| it.id(), |id| id + 1), "`balance`");
        assert_eq!(bytes, before);
        let accounts = surp::view::<Vec<Swapped>>(&bytes).unwrap();
        assert_moved(accounts.column(|it| it.balance()).next().unwrap(), "`balance`");
    }
}

#[test]
fn whatever_writes_the_data_again_keeps_its_checks() {
    derived! {
        struct Oldest { id: u64, #[surp(unknown)] rest: Unknown }
        struct Replaced { id: u64, limit: u64 }
    }
    let schema = Schema::of::<Vec<Account>>();
    for len in LENGTHS {
        let bytes = surp::encode(&vec![ACCOUNT; len]).unwrap();
        let mut edited = bytes.clone();
        surp::edit::<Vec<Oldest>>(&mut edited).set(|all| all.at(0).id(), &u64::MAX).unwrap();
        let mut kept: Vec<Oldest> = surp::decode(&bytes).unwrap();
        kept.rotate_left(1);
        let (record, value) = (Schema::of::<Account>(), schema.decode(&bytes).unwrap());
        let codec = Codec::new().schema(&record);
        let rewritten = [
            edited,
            surp::encode(&kept).unwrap(),
            schema.encode(&value).unwrap(),
            codec.encode_list(&codec.decode_list(&bytes).unwrap()).unwrap(),
        ];
        for bytes in rewritten {
            assert_eq!(surp::decode::<Vec<Account>>(&bytes).unwrap().len(), len);
            assert_moved(surp::decode::<Vec<Replaced>>(&bytes), "`limit`");
        }
    }
}

#[test]
fn a_kept_variant_keeps_its_check() {
    derived! {
        enum Oldest { #[default] Guest, #[surp(other)] User(Unknown) }
        enum Replaced { #[default] Guest, User, Banned }
    }
    for len in LENGTHS {
        let bytes = surp::encode(&vec![Role::Admin; len]).unwrap();
        let saved = surp::encode(&surp::decode::<Vec<Oldest>>(&bytes).unwrap()).unwrap();
        assert_eq!(surp::decode::<Vec<Role>>(&saved).unwrap(), vec![Role::Admin; len]);
        assert_moved(surp::decode::<Vec<Replaced>>(&saved), "`Banned`");
    }
}

/// The derive and the schema each work the checks out, and this many names must collide.
#[test]
fn the_derive_and_the_schema_give_the_same_checks() {
    macro_rules! agree {
        ($($name:ident)*) => {
            #[derive(Default, Encode)]
            struct Wide { $($name: u8,)* r#type: u8 }
            #[derive(Encode)]
            #[allow(non_camel_case_types)]
            enum Many { $($name,)* }
            let (wide, many) = (Wide::default(), [$(Many::$name),*]);
            for (bytes, schema) in [
                (surp::encode(&wide).unwrap(), Schema::of::<Wide>()),
                (surp::encode(&many).unwrap(), Schema::of::<[Many]>()),
            ] {
                let parsed: Schema = schema.to_string().parse().unwrap();
                assert_eq!(parsed.encode(&schema.decode(&bytes).unwrap()).unwrap(), bytes);
            }
        };
    }
    agree! {
        port text a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 b0 b1 b2 b3 b4 b5 b6 b7 b8 b9 c0 c1 c2 c3 c4 c5 c6 c7
        c8 c9 d0 d1 d2 d3 d4 d5 d6 d7 d8 d9 e0 e1 e2 e3 e4 e5 e6 e7 e8 e9 f0 f1 f2 f3 f4 f5 f6 f7 f8 f9
        g0 g1 g2 g3 g4 g5 g6 g7 g8 g9 h0 h1 h2 h3 h4 h5 h6 h7 h8 h9 i0 i1 i2 i3 i4 i5 i6 i7 i8 i9
        j0 j1 j2 j3 j4 j5 j6 j7 j8 j9 k0 k1 k2 k3 k4 k5 k6 k7 k8 k9 l0 l1 l2 l3 l4 l5 l6 l7 l8 l9
        m0 m1 m2 m3 m4 m5 m6 m7 m8 m9 n0 n1 n2 n3 n4 n5 n6 n7 n8 n9 o0 o1 o2 o3 o4 o5 o6 o7 o8 o9
    }
}

#[test]
fn built_in_enums_have_no_checks_under_a_schema_either() {
    let value =
        (Ok::<u8, u8>(1), std::ops::Bound::Excluded(2), std::net::IpAddr::from([1, 2, 3, 4]));
    let bytes = surp::encode(&value).unwrap();
    let schema = Schema::of::<(Result<u8, u8>, std::ops::Bound<u8>, std::net::IpAddr)>();
    assert_eq!(schema.encode(&schema.decode(&bytes).unwrap()).unwrap(), bytes);
    assert!(!bytes.contains(&0xbe), "{bytes:02x?}");
}

#[test]
fn what_an_edit_replaces_is_gone_from_the_bytes() {
    const SECRET: &str = "correct horse battery";
    const PIN: u64 = 0x0123_4567_89AB_CDEF;
    let has = |bytes: &[u8], part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
    for (len, dedup) in LENGTHS.into_iter().flat_map(|len| [(len, false), (len, true)]) {
        for replacement in ["", "another text, as long", "a public text that repeats"] {
            let mut rows = Vec::from_iter(
                (0..len as u64).map(|n| ("a public text that repeats".to_owned(), PIN + n)),
            );
            rows[0].0 = SECRET.into();
            let mut bytes = Options::new().dedup(dedup).encode(&rows).unwrap();
            assert!(has(&bytes, SECRET.as_bytes()) && has(&bytes, &PIN.to_le_bytes()));

            rows[0] = (replacement.into(), PIN + 1);
            surp::edit::<Vec<(String, u64)>>(&mut bytes).set(|all| all.at(0), &rows[0]).unwrap();
            assert!(!has(&bytes, SECRET.as_bytes()) && !has(&bytes, &PIN.to_le_bytes()));
            assert_eq!(surp::decode::<Vec<(String, u64)>>(&bytes).unwrap(), rows);
        }
        let mut bytes = surp::encode(&Vec::from_iter(PIN..PIN + len as u64)).unwrap();
        surp::edit::<Vec<u64>>(&mut bytes).set(|all| all.at(0), &(PIN + 1)).unwrap();
        assert!(!has(&bytes, &PIN.to_le_bytes()));
    }
}

#[test]
fn unknown_variants_can_be_ordered_keys() {
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
    enum Old {
        #[surp(other)]
        Ping(Unknown),
    }
    let events = [Event::Ping, Event::Pay { from: 1, to: 2 }, Event::Pay { from: 1, to: 3 }];
    let set: BTreeSet<Old> = surp::decode(&surp::encode(&events).unwrap()).unwrap();
    let saved = surp::encode(&set).unwrap();
    assert_eq!(surp::decode::<Vec<Event>>(&saved).unwrap(), events);

    let twice = surp::encode(&[&events[1], &events[1]]).unwrap();
    assert_eq!(surp::decode::<BTreeSet<Old>>(&twice).unwrap_err().kind(), ErrorKind::DuplicateKey);
}

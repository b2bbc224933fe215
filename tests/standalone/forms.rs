use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use surp::{Decode, Encode, View};

use crate::{round_trip, values};

#[test]
fn repr_packed_changes_no_byte() {
    #[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, View)]
    struct Len(u32);
    #[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, View)]
    #[repr(C, packed)]
    struct Header<T: Copy> {
        kind: u8,
        len: Len,
        #[surp(into = u64, try_from = u64)]
        wide: u32,
        #[surp(default)]
        last: Option<T>,
    }
    #[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
    #[repr(Rust, packed(2))]
    struct Pair(u8, #[surp(skip)] u16, f64);
    #[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
    #[surp(transparent)]
    #[repr(C, packed)]
    struct Id(u64);

    let header = Header { kind: 1, len: Len(70_000), wide: 5, last: Some(9u16) };
    let messages = round_trip(header);
    assert_eq!(values(&messages), values(&round_trip((1u8, Len(70_000), 5u64, Some(9u16)))));
    assert_eq!(surp::view::<Header<u16>>(&messages[0]).unwrap().wide().unwrap(), 5);
    assert_eq!(round_trip(Pair(1, 0, 0.5)), round_trip((1u8, 0.5)));
    assert_eq!(round_trip(Id(7)), round_trip(7u64));
    assert_eq!(round_trip(vec![Id(7); 9]), round_trip(vec![7u64; 9]));
}

#[test]
fn an_aligned_field_of_a_packed_struct_needs_no_copy() {
    #[derive(Encode, Decode)]
    struct Tag(u8);
    #[derive(Encode, Decode)]
    #[repr(C, packed)]
    struct Mixed(Tag, u32);

    let bytes = surp::encode(&[Mixed(Tag(1), 2), Mixed(Tag(3), 4)]).unwrap();
    assert_eq!(bytes, surp::encode(&[((1u8,), 2u32), ((3,), 4)]).unwrap());
    assert_eq!(surp::decode::<Vec<Mixed>>(&bytes).unwrap()[1].0.0, 3);
}

#[test]
fn a_static_cow_is_read_as_owned_inside_any_container() {
    type Owned = (Vec<String>, BTreeMap<String, Option<Vec<u8>>>, [(u8, String); 1]);
    #[derive(Debug, PartialEq, Encode, Decode, View)]
    struct Tags {
        all: Vec<Cow<'static, str>>,
        by_name: BTreeMap<Cow<'static, str>, Option<Cow<'static, [u8]>>>,
        pairs: [(u8, Cow<'static, str>); 1],
    }
    #[derive(Debug, PartialEq, Encode, Decode, View)]
    enum Nested<T> {
        Shared(Rc<[Cow<'static, str>]>, Box<Cow<'static, str>>, Cow<'static, [Cow<'static, str>]>),
        Other(Result<HashSet<Cow<'static, str>>, (T, Cow<'static, str>)>),
        Deeper(Vec<(Cow<'static, str>, Self)>),
    }
    let tags = Tags {
        all: vec!["a".into()],
        by_name: [("b".into(), Some(vec![1].into()))].into(),
        pairs: [(2, "c".into())],
    };
    let owned: Owned = (vec!["a".into()], [("b".into(), Some(vec![1]))].into(), [(2, "c".into())]);
    let messages = round_trip(tags);
    assert_eq!(values(&messages), values(&round_trip(owned)));
    assert_eq!(surp::view::<Tags>(&messages[0]).unwrap().all().unwrap(), ["a"]);
    round_trip(Nested::Deeper(vec![
        (
            "a".into(),
            Nested::Shared(["b".into()].into(), Box::new("c".into()), vec!["d".into()].into()),
        ),
        ("e".into(), Nested::Other(Ok(["f".into()].into()))),
        ("g".into(), Nested::Other(Err((1u8, "h".into())))),
    ]));
}

#[test]
fn an_array_length_can_be_any_expression() {
    const WIDE: bool = true;
    #[derive(Debug, PartialEq, Encode, Decode, View)]
    enum Key {
        Bytes(
            [u8; if WIDE { 32 } else { 16 }],
            [u8; match WIDE {
                true => 1,
                false => 2,
            }],
        ),
    }
    round_trip(Key::Bytes([1; 32], [2]));
}

#[test]
fn a_macros_expression_keeps_its_grouping() {
    #[derive(Clone, Debug, PartialEq, Encode, Decode, View)]
    struct Fixed<const N: usize>([u8; N]);
    macro_rules! same {
        ($type:ty) => {
            $type
        };
    }
    macro_rules! pairs {
        ($n:expr) => {
            #[derive(Debug, PartialEq, Encode, Decode, View)]
            struct Pairs(
                [u8; $n * 2],
                Fixed<{ $n }>,
                same!([u8; 2 * $n]),
                #[surp(into = [u8; $n * 2], try_from = [u8; $n * 2])] [u8; 6],
            );
        };
    }
    pairs!(1 + 2);
    round_trip(Pairs([1; 6], Fixed([2; 3]), [3; 6], [4; 6]));
}

#[test]
fn a_views_methods_win_over_the_preludes() -> surp::Result<()> {
    #[derive(Encode, Decode, View)]
    struct Move {
        from: u8,
        into: u8,
        try_into: u8,
        clone: u8,
        to_owned: u8,
    }
    let mut bytes = surp::encode(&Move { from: 1, into: 2, try_into: 3, clone: 4, to_owned: 5 })?;
    surp::edit::<Move>(&mut bytes).set(|it| it.into(), &9)?;
    let view = surp::view::<Move>(&bytes)?;
    assert_eq!(
        [view.from()?, view.into()?, view.try_into()?, view.clone()?, view.to_owned()?],
        [1, 9, 3, 4, 5]
    );
    Ok(())
}

mod wrappers {
    use surp::{Decode, Encode, View};

    #[derive(Default, Encode, Decode, View)]
    struct Inner {
        n: u32,
    }

    #[derive(Default, Encode, Decode, View)]
    #[surp(transparent)]
    pub struct Outer(Inner);

    #[derive(Encode, Decode, View)]
    #[surp(transparent)]
    pub(crate) struct Many<T, const N: usize>(Vec<(Inner, [T; N])>);

    #[derive(Encode, Decode, View)]
    #[surp(transparent)]
    pub struct Name(String);

    #[derive(Encode, Decode, View)]
    #[surp(transparent)]
    pub struct Even(Vec<Odd>);

    #[derive(Encode, Decode, View)]
    #[surp(transparent)]
    pub struct Odd(Vec<Even>);

    #[test]
    fn a_public_wrapper_is_viewed_as_what_it_hides() -> surp::Result<()> {
        assert_eq!(surp::view::<Outer>(&surp::encode(&Outer(Inner { n: 7 }))?)?.n()?, 7);
        assert_eq!(
            surp::view::<Many<u8, 1>>(&surp::encode(&Many(vec![(Inner::default(), [1u8])]))?)?
                .len(),
            1
        );
        assert_eq!(surp::view::<Name>(&surp::encode("a")?)?, "a");
        assert_eq!(surp::view::<Even>(&surp::encode(&Even(vec![Odd(vec![])]))?)?.get(0)?.len(), 0);
        Ok(())
    }
}

mod around_wrappers {
    use surp::{Decode, Encode, View};

    mod secret {
        use super::*;

        #[derive(Default, Encode, Decode, View)]
        enum Level {
            #[default]
            Low,
            High(u8),
        }

        #[derive(Default, Encode, Decode, View)]
        #[surp(transparent)]
        pub struct Grant(Level);

        #[derive(Default, Encode, Decode, View)]
        #[surp(transparent)]
        pub(super) struct Grants<T>(Vec<(Level, T)>);

        #[test]
        fn the_module_of_the_private_type_still_views_it() -> surp::Result<()> {
            let user = User::<u8> { grants: Grants(vec![(Level::High(1), 2)]), ..User::default() };
            assert_eq!(surp::view::<User<u8>>(&surp::encode(&user)?)?.grants()?.get(0)?.1, 2);
            Ok(())
        }
    }

    #[derive(Default, Encode, Decode, View)]
    #[surp(transparent)]
    pub struct Twice(secret::Grant);

    #[derive(Default, Encode, Decode, View)]
    #[surp(transparent)]
    struct PrivateTwice(Option<secret::Grant>);

    #[derive(Encode, Decode, View)]
    enum Event {
        Granted(secret::Grant, Vec<secret::Grants<u8>>),
    }

    #[derive(Default, Encode, Decode, View)]
    struct User<T> {
        grants: secret::Grants<T>,
        #[surp(default)]
        wrapped: (Twice, PrivateTwice),
        last: Option<Event>,
        age: u8,
    }

    #[test]
    fn a_field_may_wrap_a_type_that_is_private_to_another_module() -> surp::Result<()> {
        let mut bytes = surp::encode(&User::<u8>::default())?;
        surp::edit::<User<u8>>(&mut bytes).set(|user| user.age(), &40)?;
        assert_eq!(surp::view::<User<u8>>(&bytes)?.age()?, 40);
        Ok(())
    }
}

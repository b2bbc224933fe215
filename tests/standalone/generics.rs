use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::RandomState;
use std::marker::PhantomData;

use surp::{Decode, DecodeOwned, Encode, View};

use crate::round_trip;

#[test]
fn an_associated_type_in_any_spelling() {
    trait Kind {
        type Id;
    }
    impl Kind for () {
        type Id = u8;
    }
    #[derive(Encode, Decode, View)]
    enum Row<T: Kind> {
        Ids(<T>::Id, Vec<<T>::Id>, #[surp(default)] <T>::Id),
    }
    let bytes = surp::encode(&Row::<()>::Ids(1, vec![2], 3)).unwrap();
    assert!(matches!(surp::decode::<Row<()>>(&bytes).unwrap(), Row::Ids(1, _, 3)));
}

#[test]
fn a_parameter_that_is_already_owned() {
    #[derive(Debug, PartialEq, Encode, Decode, View)]
    struct Page<T: DecodeOwned>(Vec<T>);
    #[derive(Debug, PartialEq, Encode, Decode, View)]
    enum Either<L, R>
    where
        L: for<'de> Decode<'de>,
        for<'de> R: Decode<'de>,
    {
        Both(L, R),
    }
    #[derive(Debug, PartialEq, Encode, Decode)]
    struct Carried<T: for<'de> surp::__private::Deserialize<'de>>(#[surp(serde)] T);
    #[derive(Debug, PartialEq, Encode, Decode)]
    #[surp(bound(decode = "T: for<'de> Decode<'de>"))]
    struct Given<T>(T);
    trait Record: DecodeOwned {}
    impl Record for u8 {}
    #[derive(Debug, PartialEq, Encode, Decode, View)]
    #[surp(bound(decode = "", view = "T: for<'a> surp::View<'a>"))]
    struct Hidden<T: Record>(T);

    let [bytes, _] = round_trip(Page(vec![1u8]));
    assert_eq!(surp::view::<Page<u8>>(&bytes).unwrap()._0().unwrap().len(), 1);
    round_trip((Either::Both(1u8, 2u8), Carried(3u8), Given(4u8), Hidden(5u8)));
}

#[test]
fn only_a_stored_borrow_is_tied_to_the_message() {
    #[derive(Debug, PartialEq, Encode, Decode, View)]
    struct Job<'a, 'b> {
        #[surp(skip)]
        note: Option<&'a str>,
        marker: PhantomData<&'b ()>,
        next: Option<Box<Self>>,
    }
    #[derive(Debug, PartialEq, Encode, Decode)]
    enum Mixed<'a, 'b> {
        Both(&'a str, #[surp(skip)] &'b str),
    }
    #[derive(Encode, Decode)]
    struct Forever(&'static str);
    fn read(bytes: &[u8]) -> Mixed<'_, 'static> {
        surp::decode(bytes).unwrap()
    }
    round_trip(Job { note: None, marker: PhantomData, next: None });
    assert_eq!(read(&surp::encode(&Mixed::Both("a", "b")).unwrap()), Mixed::Both("a", ""));
    assert_eq!(
        surp::decode::<Forever>(surp::encode(&Forever("a")).unwrap().leak()).unwrap().0,
        "a"
    );
}

#[test]
fn a_hasher_is_not_stored() {
    #[derive(Encode, Decode, View)]
    struct Counts<S>(HashMap<String, u32, S>, Vec<HashSet<u8, S>>, Option<Box<Self>>);

    let counts = Counts::<RandomState>([("a".into(), 1)].into(), vec![[2].into()], None);
    let read: Counts<RandomState> = surp::decode(&surp::encode(&counts).unwrap()).unwrap();
    assert_eq!((read.0, read.1), (counts.0, counts.1));
}

#[test]
fn an_unsized_parameter() {
    #[derive(Encode, Decode, View)]
    struct Row<'a, T: ToOwned + ?Sized>(Cow<'a, T>);
    #[derive(Encode, Decode, View)]
    struct Owned<T: ToOwned + ?Sized + 'static>(Cow<'static, T>, Vec<Cow<'static, T>>);
    #[derive(Debug, PartialEq, Encode, Decode)]
    enum Held<'a, T>
    where
        T: ?Sized,
    {
        Pointers(&'a T, Vec<Box<T>>),
    }
    let bytes = surp::encode(&Row::<str>("a".into())).unwrap();
    assert!(matches!(surp::decode::<Row<'_, str>>(&bytes).unwrap().0, Cow::Borrowed("a")));
    assert_eq!(surp::view::<Row<'_, str>>(&bytes).unwrap()._0().unwrap(), "a");
    let bytes = surp::encode(&Owned::<[u8]>(vec![1].into(), vec![vec![2].into()])).unwrap();
    assert_eq!(*surp::decode::<Owned<[u8]>>(&bytes).unwrap().1[0], [2]);
    let held = Held::Pointers("a", vec!["b".into()]);
    assert_eq!(surp::decode::<Held<'_, str>>(&surp::encode(&held).unwrap()).unwrap(), held);
}

#[test]
fn a_type_that_is_a_macro_call() {
    macro_rules! list {
        ($item:ty) => { Vec<$item> };
    }
    #[derive(Encode, Decode, View)]
    struct Bag<'a, T>(list!(T), Option<list!((&'a str, T))>);

    let bag = Bag(vec![1u8], Some(vec![("a", 2)]));
    let bytes = surp::encode(&bag).unwrap();
    let read: Bag<'_, u8> = surp::decode(&bytes).unwrap();
    assert_eq!((read.0, read.1), (bag.0, bag.1));
}

#[test]
fn self_in_an_attribute_or_a_macro_call_is_the_type() -> surp::Result<()> {
    macro_rules! list {
        ($item:ty) => { Vec<$item> };
    }
    trait Widen {
        type Wide;
    }
    #[derive(Debug, PartialEq, Encode, Decode, View)]
    struct Node<'a, T, const N: usize> {
        name: &'a str,
        #[surp(default = Self::usual)]
        bare: usize,
        #[surp(default = "Self::usual")]
        quoted: usize,
        #[surp(default, into = <Self as Widen>::Wide, try_from = "<Self as Widen>::Wide")]
        narrow: u8,
        #[surp(skip, default = <Self>::usual)]
        skipped: usize,
        value: Option<T>,
    }
    impl<T, const N: usize> Node<'_, T, N> {
        fn usual() -> usize {
            N
        }
    }
    impl<T, const N: usize> Widen for Node<'_, T, N> {
        type Wide = u64;
    }
    #[derive(Debug, PartialEq, Encode, Decode, View)]
    enum Tree {
        Fork(list!(Self), #[surp(default = Self::weight)] u8),
    }
    impl Tree {
        fn weight() -> u8 {
            1
        }
    }

    let mut older = surp::encode(&("root",))?;
    let view = surp::view::<Node<'_, u8, 7>>(&older)?;
    assert_eq!((view.bare()?, view.quoted()?, view.narrow()?), (7, 7, 0));
    surp::edit::<Node<'_, u8, 7>>(&mut older).set(|node| node.quoted(), &9)?;
    let node: Node<'_, u8, 7> = surp::decode(&older)?;
    assert_eq!((node.bare, node.quoted, node.skipped), (7, 9, 7));
    round_trip(Tree::Fork(vec![Tree::Fork(vec![], 2)], 3));
    Ok(())
}

//! The forms of type that the derives take.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::rc::Rc;

use surp::Encode;

use crate::support::*;

#[test]
fn structs_and_variants_of_every_form() {
    derived! {
        struct Unit;
        struct Empty {}
        struct Newtype(u8);
        struct Pair(u8, String);
        enum Forms { Unit, EmptyTuple(), EmptyStruct {}, One(Unit), Two { a: Empty, b: Newtype } }
        enum Single { Only(Pair) }
    }
    everywhere(&[
        Forms::Unit,
        Forms::EmptyTuple(),
        Forms::EmptyStruct {},
        Forms::One(Unit),
        Forms::Two { a: Empty {}, b: Newtype(7) },
    ]);
    everywhere(&[Single::Only(Pair(1, "a".into()))]);
    assert_eq!(bytes(&Pair(1, "a".into())), bytes(&(1u8, "a")));
}

#[test]
fn discriminants_play_no_part() {
    derived! { enum Signed { Negative = -1, Large = 1000 } }
    everywhere(&[Signed::Large, Signed::Negative]);
    assert_eq!(shown(&[Signed::Negative, Signed::Large]), "[0, 1]");
}

#[test]
fn an_empty_enum_has_no_value_to_read() {
    derived! { enum Never {} }
    everywhere(&[(None::<Never>, Vec::<Never>::new())]);
    for error in
        [read_as::<Never>(&Mode::Off).err(), read_as::<Vec<Never>>(&vec![Mode::Off; 40]).err()]
    {
        assert_eq!(error.unwrap().kind(), surp::ErrorKind::UnknownVariant);
    }
}

#[test]
fn hundreds_of_variants() {
    macro_rules! enums {
        ($($unit:ident)*; $($full:ident)*) => {
            derived! {
                enum Units { $($unit,)* $($full,)* }
                enum Mixed { $($unit,)* $($full(u16),)* }
            }
            everywhere(&[$(Units::$unit,)* $(Units::$full,)*]);
            everywhere(&[$(Mixed::$full(Units::$full as u16),)* $(Mixed::$unit,)*]);
        };
    }
    enums! {
        Aa Ab Ac Ad Ae Af Ag Ah Ai Aj Ak Al Am An Ao Ap Aq Ar As At Au Av Aw Ax Ay Az Ba Bb Bc Bd
        Be Bf Bg Bh Bi Bj Bk Bl Bm Bn Bo Bp Bq Br Bs Bt Bu Bv Bw Bx By Bz Ca Cb Cc Cd Ce Cf Cg Ch
        Ci Cj Ck Cl Cm Cn Co Cp Cq Cr Cs Ct Cu Cv Cw Cx Cy Cz Da Db Dc Dd De Df Dg Dh Di Dj Dk Dl
        Dm Dn Do Dp Dq Dr Ds Dt Du Dv Dw Dx Dy Dz Ea Eb Ec Ed Ee Ef Eg Eh Ei Ej Ek El Em En Eo Ep
        Eq Er Es Et Eu Ev Ew Ex Ey Ez Fa Fb Fc Fd Fe Ff Fg Fh Fi Fj Fk Fl Fm Fn Fo Fp Fq Fr Fs Ft
        Fu Fv Fw Fx Fy Fz Ga Gb Gc Gd Ge Gf Gg Gh Gi Gj Gk Gl Gm Gn Go Gp Gq Gr Gs Gt Gu Gv Gw Gx
        Gy Gz Ha Hb Hc Hd He Hf Hg Hh Hi Hj Hk Hl Hm Hn Ho Hp Hq Hr Hs Ht Hu Hv Hw Hx Hy Hz;
        Ia Ib Ic Id Ie If Ig Ih Ii Ij Ik Il Im In Io Ip Iq Ir Is It Iu Iv Iw Ix Iy Iz Ja Jb Jc Jd
        Je Jf Jg Jh Ji Jj Jk Jl Jm Jn Jo Jp Jq Jr Js Jt Ju Jv Jw Jx Jy Jz Ka Kb Kc Kd Ke Kf Kg Kh
        Ki Kj Kk Kl Km Kn Ko Kp Kq Kr Ks Kt Ku Kv Kw Kx Ky Kz La Lb Lc Ld Le Lf Lg Lh Li Lj Lk Ll
        Lm Ln Lo Lp Lq Lr Ls Lt Lu Lv Lw Lx Ly Lz
    }
    assert_eq!(shown(&Mixed::Lz(5)), "{311: {0: 5}}");
}

#[test]
fn more_fields_than_a_head_can_count() {
    macro_rules! wide {
        ($($field:ident)*) => {
            derived! { struct Wide { $($field: usize),* } }
            let mut numbers = 0..;
            everywhere(&[Wide { $($field: numbers.next().unwrap()),* }]);
        };
    }
    wide!(a b c d e f g h i j k l m n o p q r s t u v w x y z aa ab ac ad ae af ag);
}

#[test]
fn generics_with_defaults_bounds_lifetimes_and_constants() {
    derived! {
        struct Generic<'a, T: Clone = u8, const N: usize = 40> where T: Default {
            text: &'a str,
            array: [T; N],
            slice: Cow<'a, [T]>,
        }
        enum Either<'de, L, const N: usize> { Left([L; N]), Right(&'de str), Neither }
    }
    let generic: Generic<'_> = Generic { text: "a", array: [7; 40], slice: vec![1].into() };
    let value = vec![Either::Left([generic]), Either::Right("b"), Either::Neither];
    assert_eq!(surp::decode::<Vec<Either<'_, Generic<'_>, 1>>>(&bytes(&value)).unwrap(), value);
}

#[test]
fn only_stored_parameters_need_the_traits() {
    #[derive(Clone, Debug, Default, PartialEq)]
    struct Opaque;
    trait Family {
        type Member;
    }
    impl Family for Opaque {
        type Member = u8;
    }
    derived! {
        struct Uses<F: Family, M, S>(F::Member, Vec<<F as Family>::Member>, PhantomData<M>, #[surp(skip)] S);
    }
    round_trip(&vec![Uses::<Opaque, Opaque, _>(1, vec![2], PhantomData, Opaque); 3]);

    #[derive(Encode)]
    struct Unsized<'a, T: ?Sized>(&'a T);
    assert_eq!(bytes(&Unsized("a")), bytes(&("a",)));
}

#[test]
fn self_means_the_type_itself() {
    derived! {
        struct Node {
            key: [u8; Self::LEN],
            children: Vec<Self>,
            #[surp(default = Self::weight)]
            weight: u8,
        }
    }
    impl Node {
        const LEN: usize = 2;
        fn weight() -> u8 {
            9
        }
    }
    let leaf = Node { key: [1, 2], children: vec![], weight: 9 };
    assert_eq!(read_as::<Node>(&([1u8, 2], [(); 0])).unwrap(), leaf);
    round_trip(&Node { key: [3, 4], children: vec![leaf; 3], weight: 1 });
}

#[test]
fn recursion_through_every_container() {
    derived! {
        enum Tree<T> {
            Leaf(T),
            Fork(Vec<Tree<T>>),
            Pair(Box<[Self; 2]>),
            Maybe(Option<Rc<Self>>),
            Named(BTreeMap<u8, Self>),
            Tried(Result<Box<Self>, (u8, Box<[Self]>)>),
        }
    }
    let mut trees = vec![Tree::Leaf(1u8), Tree::Maybe(None)];
    for _ in 0..2 {
        let [first, last] = [&trees[0], &trees[trees.len() - 1]].map(Clone::clone);
        trees.extend([
            Tree::Pair(Box::new([first.clone(), last.clone()])),
            Tree::Maybe(Some(last.clone().into())),
            Tree::Named([(1, last.clone())].into()),
            Tree::Tried(Ok(last.clone().into())),
            Tree::Tried(Err((2, [last].into()))),
            Tree::Fork(trees.clone()),
        ]);
    }
    everywhere(&trees);
}

#[test]
fn mutual_and_transparent_recursion() {
    derived! {
        struct Folder<T>(Vec<Entry<T>>);
        enum Entry<T> { File(T), Folder(Folder<T>) }
        #[surp(transparent)] struct Chain(Option<Box<Chain>>);
        #[surp(transparent)] struct Nest(Vec<Nest>);
    }
    everywhere(&[Folder(vec![Entry::File(1u8), Entry::Folder(Folder(vec![Entry::File(2)]))])]);
    let chain = |len| (0..len).fold(Chain(None), |rest, _| Chain(Some(rest.into())));
    everywhere(&[chain(0), chain(1), chain(5)]);
    everywhere(&[Nest(vec![]), Nest(vec![Nest(vec![Nest(vec![])]); 2])]);
}

#[test]
fn raw_identifiers_lose_their_prefix() {
    derived! { enum r#Type { r#Struct { r#match: u8 } } }
    round_trip(&r#Type::r#Struct { r#match: 1 });
    assert_eq!(read_as::<r#Type>(&Ok::<_, ()>("text")).unwrap_err().path(), "Struct.match");
}

#[no_implicit_prelude]
#[allow(dead_code, non_camel_case_types)]
mod hostile_scope {
    pub mod renamed {
        pub use ::surp as inner;
    }

    struct Result;
    struct Option;
    struct Vec;
    struct Ok;
    struct Err;
    struct Some;
    struct None;
    struct Default;
    struct bool;
    struct u8;
    struct u32;
    struct usize;
    mod core {}
    mod surp {}

    macro_rules! derived {
        ($($item:item)*) => {$(
            #[derive(Clone, Debug, PartialEq, ::surp::Encode, ::surp::Decode)]
            #[surp(crate = self::renamed::inner)]
            $item
        )*};
    }

    derived! {
        pub struct Config<D, E> { pub source: D, #[surp(default)] pub writer: E, #[surp(serde)] pub row: i8 }
        pub enum Names { Reader(i8), Error, Ok { reader: i8 } }
        pub enum Units { Reader, None }
        #[surp(packed)] pub struct Packed(pub i8);
        #[surp(transparent)] pub struct Transparent(pub i8);
    }
}

#[test]
fn shadowed_names_and_a_re_export_change_nothing() {
    use hostile_scope::*;

    let config = Config { source: Packed(1), writer: 2u8, row: 3 };
    round_trip(&vec![(config, Names::Reader(4), Units::Reader, Transparent(5)); 40]);
}

/// Public, so that its types are as visible as a library's.
#[allow(missing_docs)]
#[deny(private_bounds, private_interfaces)]
pub mod visibility {
    use surp::{Decode, Encode};

    #[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
    #[surp(packed)]
    struct Private(u8);

    derived! {
        #[derive(Default)] pub struct Record<T>(Private, #[surp(default)] Private, T);
        #[derive(Default)] #[surp(transparent)] pub struct Transparent(Private);
        #[derive(Default)] #[surp(packed)] pub struct Packed(Private);
    }
}

#[test]
fn a_public_type_can_hold_private_ones() {
    use visibility::*;

    round_trip(&<(Record<u8>, Transparent, Packed)>::default());
}

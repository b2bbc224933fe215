//! Reads what one version of a type wrote as every other version.
//!
//! Each value has a [`Meaning`], worked out here without Surp. A read that succeeds must keep it.

#![no_main]

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use surp::schema::Verdict;
use surp::{Decode, DecodeOwned, Encode, ErrorKind, Options, Result, Schema};
use surp_fuzz::draw::{Dice, Draw};
use surp_fuzz::impl_draw;
use surp_fuzz::message::ROOMY;

fuzz_target!(|input: &[u8]| {
    let dice = &mut Dice::new(input);
    let options = ROOMY.dedup(dice.draw());
    let from = dice.below(VERSIONS.len());
    let (bytes, written) = (VERSIONS[from].write)(dice, options);
    for (to, reader) in VERSIONS.iter().enumerate() {
        let verdict = VERDICTS[from][to];
        let read = (reader.read)(&bytes);
        let reused = (reader.read_into)(&bytes, dice).map_err(|error| error.to_string());
        assert_eq!(reused.as_ref(), read.as_ref().map_err(ToString::to_string).as_ref().copied());
        match read {
            Ok(read) => assert!(read.keeps(&written), "{from} as {to}: {written:?} as {read:?}"),
            Err(error) => {
                assert_ne!(verdict, Verdict::Safe, "{from} as {to}: {error}");
                assert_ne!(error.kind(), ErrorKind::Malformed, "{from} as {to}: {error}");
            }
        }
    }
});

struct Version {
    schema: fn() -> Schema,
    write: fn(&mut Dice<'_>, Options) -> (Vec<u8>, Meaning),
    read: fn(&[u8]) -> Result<Meaning>,
    /// Reads over a value that is drawn.
    read_into: fn(&[u8], &mut Dice<'_>) -> Result<Meaning>,
}

const fn version<T: Encode + DecodeOwned + Draw + Mean>() -> Version {
    Version {
        schema: Schema::of::<T>,
        write: |dice, options| {
            let value: T = dice.draw();
            (options.encode(&value).unwrap(), value.meaning())
        },
        read: |bytes| ROOMY.decode::<T>(bytes).map(|value| value.meaning()),
        read_into: |bytes, dice| {
            let mut value: T = dice.draw();
            ROOMY.decode_into(bytes, &mut value).map(|()| value.meaning())
        },
    }
}

const VERSIONS: &[Version] = &[
    version::<Vec<First>>(),
    version::<Vec<Second>>(),
    version::<Vec<Third>>(),
    version::<Vec<Option<Second>>>(),
    version::<First>(),
    version::<Second>(),
    version::<Third>(),
    version::<Vec<Plain>>(),
    version::<Vec<Appended>>(),
    version::<Vec<Inserted>>(),
    version::<Vec<Swapped>>(),
    version::<Plain>(),
    version::<Appended>(),
    version::<Inserted>(),
    version::<Swapped>(),
    version::<Vec<u8>>(),
    version::<Vec<i64>>(),
    version::<Vec<u128>>(),
    version::<Vec<Option<i64>>>(),
    version::<Vec<Option<Option<u8>>>>(),
    version::<Vec<f32>>(),
    version::<Vec<f64>>(),
    version::<Vec<String>>(),
    version::<BTreeSet<i64>>(),
    version::<[u8; 3]>(),
];

/// The worst that each reader does with each writer's data. Comparing the other way must agree.
static VERDICTS: LazyLock<Vec<Vec<Verdict>>> = LazyLock::new(|| {
    let schemas: Vec<_> = VERSIONS.iter().map(|version| (version.schema)()).collect();
    let verdict = |old: &Schema, new: &Schema| {
        let forth = old.compare(new).changes().iter().map(|change| change.new_reading_old()).max();
        let back = new.compare(old).changes().iter().map(|change| change.old_reading_new()).max();
        assert_eq!(forth, back, "{old}{new}");
        forth.unwrap_or(Verdict::Safe)
    };
    schemas.iter().map(|old| schemas.iter().map(|new| verdict(old, new)).collect()).collect()
});

/// What a value says, whatever type holds it.
#[derive(Debug, PartialEq)]
enum Meaning {
    /// `None`, in place of a type that has so many more levels of option.
    Absent(usize),
    Int {
        is_negative: bool,
        magnitude: u128,
    },
    Float(u64),
    Text(String),
    List(Vec<Meaning>),
    /// A list whose order is its own.
    Set(Vec<Meaning>),
    Record(Vec<(u32, Meaning)>),
    Variant(u32, Box<Meaning>),
    /// A record or a variant of a type without ids, with the names of its positions.
    Named(&'static [&'static str], Box<Meaning>),
}

/// The id of the `#[surp(other)]` variant.
const OTHER: u32 = 0;

impl Meaning {
    /// Whether this is a right reading of `written`.
    fn keeps(&self, written: &Self) -> bool {
        use Meaning::*;
        match (self, written) {
            (List(read), List(written) | Set(written)) => {
                read.len() == written.len() && read.iter().zip(written).all(|(a, b)| a.keeps(b))
            }
            (Set(read), List(written) | Set(written)) => {
                read.len() == written.len() && written.iter().all(|item| read.contains(item))
            }
            (Record(read), Record(written)) => {
                read.iter().all(|(id, value)| match written.iter().find(|(other, _)| other == id) {
                    Some((_, written)) => value.keeps(written),
                    None => matches!(value, Absent(_)) || *value == fallback().meaning(),
                })
            }
            (Named(own, read), Named(stored, written)) => {
                let is_same = |position: usize| own.get(position) == stored.get(position);
                let has_same_names = match **read {
                    Variant(position, _) => is_same(position as usize),
                    _ => (0..own.len().min(stored.len())).all(is_same),
                };
                has_same_names && read.keeps(written)
            }
            // A type with ids goes by those alone.
            (Named(_, read), written) => read.keeps(written),
            (read, Named(_, written)) => read.keeps(written),
            (Variant(OTHER, _), Variant(written, _)) => !matches!(written, 1 | 2),
            (Variant(a, read), Variant(b, written)) => a == b && read.keeps(written),
            _ => self == written,
        }
    }
}

trait Mean {
    const OPTION_LEVELS: usize = 0;

    fn meaning(&self) -> Meaning;
}

impl<T: Mean> Mean for Option<T> {
    const OPTION_LEVELS: usize = T::OPTION_LEVELS + 1;

    fn meaning(&self) -> Meaning {
        self.as_ref().map_or(Meaning::Absent(T::OPTION_LEVELS), T::meaning)
    }
}

macro_rules! impl_mean {
    ($value:ident: $($([$($generics:tt)*])? for $type:ty => $meaning:expr;)*) => {$(
        impl$(<$($generics)*>)? Mean for $type {
            fn meaning(&self) -> Meaning {
                let $value = self;
                $meaning
            }
        }
    )*};
}

macro_rules! record {
    ($($id:literal: $value:expr),*) => { Meaning::Record(vec![$(($id, $value.meaning())),*]) };
}

fn int(value: impl Into<i128>) -> Meaning {
    let value = value.into();
    Meaning::Int { is_negative: value < 0, magnitude: value.unsigned_abs() }
}

impl_mean! { value:
    for u8 => int(*value);
    for u32 => int(*value);
    for i64 => int(*value);
    for u128 => Meaning::Int { is_negative: false, magnitude: *value };
    for f32 => f64::from(*value).meaning();
    for f64 => Meaning::Float(if value.is_nan() { f64::NAN } else { *value }.to_bits());
    for String => Meaning::Text(value.clone());
    for BTreeSet<i64> => Meaning::Set(value.iter().map(Mean::meaning).collect());
    for BTreeMap<u8, String> =>
        Meaning::Set(value.iter().map(|(key, value)| record!(0: key, 1: value)).collect());
    for (u8, String) => record!(0: value.0, 1: value.1);
    [T: Mean] for [T] => Meaning::List(value.iter().map(Mean::meaning).collect());
    [T: Mean] for Vec<T> => value[..].meaning();
    for [u8; 3] => value[..].meaning();
    [T: Mean] for Box<T> => T::meaning(value);
    for OldEvent => match value {
        OldEvent::Unknown => Meaning::Variant(OTHER, record!().into()),
        OldEvent::Ping => Meaning::Variant(1, record!().into()),
        OldEvent::Move(x) => Meaning::Variant(2, record!(0: x).into()),
    };
    for NewEvent => match value {
        NewEvent::Unknown => Meaning::Variant(OTHER, record!().into()),
        NewEvent::Ping(note) => Meaning::Variant(1, record!(0: note).into()),
        NewEvent::Move(x, y) => Meaning::Variant(2, record!(0: x, 1: y).into()),
        NewEvent::Say(text) => Meaning::Variant(3, record!(0: text).into()),
        NewEvent::Quit => Meaning::Variant(4, record!().into()),
    };
}

impl_draw! { dice:
    for OldEvent => match dice.below(3) {
        0 => Self::Unknown,
        1 => Self::Ping,
        _ => Self::Move(dice.draw()),
    };
    for NewEvent => match dice.below(5) {
        0 => Self::Unknown,
        1 => Self::Ping(dice.draw()),
        2 => Self::Move(dice.draw(), dice.draw()),
        3 => Self::Say(dice.draw()),
        _ => Self::Quit,
    };
}

#[derive(Encode, Decode)]
enum OldEvent {
    #[surp(other)]
    Unknown,
    Ping,
    Move(u8),
}

#[derive(Encode, Decode)]
enum NewEvent {
    Unknown,
    Ping(Option<String>),
    Move(i64, #[surp(default = fallback)] u32),
    Say(String),
    Quit,
}

fn fallback() -> u32 {
    1_234_567
}

macro_rules! versions {
    ($($name:ident { $($(#[$meta:meta])* $field:ident @ $id:literal: $type:ty,)* })*) => {$(
        #[derive(Encode, Decode)]
        struct $name {
            $(#[surp(id = $id)] $(#[$meta])* $field: $type,)*
        }

        impl_draw! { dice: for $name => Self { $($field: dice.draw(),)* }; }
        impl_mean! { value: for $name => record!($($id: value.$field),*); }
    )*};
}

versions! {
    First {
        count @ 0: u8,
        name @ 1: String,
        ratio @ 2: f32,
        event @ 3: OldEvent,
        data @ 4: Vec<u8>,
        labels @ 5: BTreeMap<u8, String>,
    }

    Second {
        count @ 0: u32,
        name @ 1: Option<String>,
        ratio @ 2: f64,
        event @ 3: NewEvent,
        data @ 4: Vec<i64>,
        labels @ 5: Vec<(u8, String)>,
        #[surp(default = fallback)]
        limit @ 6: u32,
        history @ 40: Option<Vec<NewEvent>>,
    }

    Third {
        event @ 3: Option<Box<OldEvent>>,
        count @ 0: i64,
        data @ 4: Vec<Option<i64>>,
        history @ 40: Option<Vec<OldEvent>>,
        parent @ 300: Option<First>,
    }
}

macro_rules! versions_without_ids {
    ($($name:ident { $($field:ident: $type:ty,)* } $states:ident { $($state:ident),* })*) => {$(
        #[derive(Encode, Decode)]
        struct $name {
            $($field: $type,)*
        }

        #[derive(Clone, Copy, Encode, Decode)]
        enum $states {
            $($state,)*
        }

        impl_draw! { dice:
            for $name => Self { $($field: dice.draw(),)* };
            for $states => {
                let all = [$(Self::$state),*];
                all[dice.below(all.len())]
            };
        }
        impl_mean! { value:
            for $name => {
                let fields = (0..).zip([$(value.$field.meaning()),*]).collect();
                Meaning::Named(&[$(stringify!($field)),*], Meaning::Record(fields).into())
            };
            for $states => {
                let variant = Meaning::Variant(*value as u32, record!().into());
                Meaning::Named(&[$(stringify!($state)),*], variant.into())
            };
        }
    )*};
}

versions_without_ids! {
    Plain { state: PlainState, paid: u32, owed: u32, }
    PlainState { New, Open, Closed }

    Appended { state: AppendedState, paid: u32, owed: u32, fee: Option<u32>, }
    AppendedState { New, Open, Closed, Lost }

    Inserted { state: InsertedState, paid: u32, owed: u32, }
    InsertedState { New, Held, Open, Closed }

    Swapped { state: SwappedState, owed: u32, paid: u32, }
    SwappedState { New, Closed, Open }
}

//! Types and helpers that several topics share.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::time::Duration;

use proptest::test_runner::{Config, RngSeed};
use serde::{Deserialize, Serialize};
use surp::view::ListView;
use surp::{Decode, Encode, ErrorKind, View};

/// Lengths before, at and after the edges of blocks.
pub const LENGTHS: [usize; 10] = [0, 1, 2, 7, 9, 255, 256, 257, 512, 515];

/// A field of every kind.
#[derive(Encode, Decode, View, Clone, Debug, PartialEq)]
pub struct Row {
    pub small: u8,
    pub signed: i64,
    pub wide: u128,
    pub flag: bool,
    pub letter: char,
    pub ratio: f32,
    pub precise: f64,
    pub name: String,
    pub note: Option<String>,
    pub twice: Option<Option<u16>>,
    pub bytes: Vec<u8>,
    pub run: Vec<i32>,
    pub words: Vec<String>,
    pub children: Vec<Child>,
    pub grid: [u16; 3],
    pub pair: (u8, String),
    pub boxed: Box<Child>,
    pub maybe: Option<Child>,
    pub shape: Shape,
    pub level: Level,
    pub point: Point,
    pub id: Id,
    pub email: Email,
    pub map: BTreeMap<String, u8>,
    pub set: BTreeSet<i8>,
    pub wait: Duration,
    #[surp(serde)]
    pub foreign: Foreign,
}

#[derive(Encode, Decode, View, Clone, Debug, Default, PartialEq)]
pub struct Child {
    pub count: u32,
    pub label: String,
}

#[derive(Encode, Decode, View, Clone, Debug, PartialEq)]
pub enum Shape {
    Dot,
    Circle { radius: u32 },
    Path(String, Vec<Point>),
}

#[derive(Encode, Decode, View, Clone, Copy, Debug, PartialEq)]
pub enum Level {
    Low,
    High,
}

#[derive(Encode, Decode, View, Clone, Copy, Debug, PartialEq)]
#[surp(packed)]
pub struct Point {
    pub x: f32,
    pub tag: [u8; 2],
}

#[derive(Encode, Decode, View, Clone, Copy, Debug, PartialEq)]
#[surp(transparent)]
pub struct Id(pub u64);

#[derive(Encode, Decode, View, Clone, Debug, PartialEq)]
#[surp(into = String, try_from = String)]
pub struct Email(pub String);

impl From<Email> for String {
    fn from(email: Email) -> Self {
        email.0
    }
}

impl TryFrom<String> for Email {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.contains('@') { Ok(Self(text)) } else { Err("an address needs an @") }
    }
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Foreign {
    pub n: u8,
}

pub fn child(seed: u64) -> Child {
    Child { count: (seed % 70_000) as u32, label: "é".repeat((seed % 3) as usize) }
}

/// A row whose fields vary with `seed`, and apart from each other.
pub fn row(seed: u64) -> Row {
    let mut state = seed;
    let mut below = |limit: u64| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) % limit
    };
    let point = |n: u64| Point { x: n as f32, tag: [n as u8, 1] };
    Row {
        small: below(6) as u8,
        signed: below(1000) as i64 - 100_000,
        wide: u128::from(below(9)) << below(120),
        flag: below(2) == 0,
        letter: ['a', 'ß', '🦀'][below(3) as usize],
        ratio: below(100) as f32 / 4.0,
        precise: below(100) as f64 / 3.0,
        name: format!("a name that recurs {}", below(12)),
        note: (below(3) > 0).then(|| "n".repeat(below(4) as usize)),
        twice: [None, Some(None), Some(Some(below(999) as u16))][below(3) as usize],
        bytes: (0..below(4)).map(|_| below(256) as u8).collect(),
        run: (0..below(5)).map(|_| below(50) as i32 - 9).collect(),
        words: (0..below(3)).map(|_| below(200).to_string()).collect(),
        children: (0..below(4)).map(|_| child(below(99_999))).collect(),
        grid: [below(9) as u16, 1000, below(60_000) as u16],
        pair: (below(200) as u8, below(10).to_string()),
        boxed: child(below(99)).into(),
        maybe: (below(2) == 0).then(|| child(below(99))),
        shape: match below(3) {
            0 => Shape::Dot,
            1 => Shape::Circle { radius: below(500) as u32 },
            _ => Shape::Path(below(99).to_string(), (0..below(3)).map(point).collect()),
        },
        level: [Level::Low, Level::High][below(2) as usize],
        point: point(below(300)),
        id: Id(below(1 << 30)),
        email: Email(format!("{}@example.org", below(99))),
        map: (0..below(3)).map(|key| (key.to_string(), below(9) as u8)).collect(),
        set: (0..below(3)).map(|_| below(9) as i8 - 4).collect(),
        wait: Duration::from_millis(below(5000)),
        foreign: Foreign { n: below(200) as u8 },
    }
}

pub fn rows(len: usize) -> Vec<Row> {
    (0..len as u64).map(row).collect()
}

/// Builds a row from its view, one field at a time.
pub fn read_row(row: RowView<'_>) -> surp::Result<Row> {
    fn all<'a, T: View<'a>, U>(
        list: ListView<'a, T>,
        read: fn(T::Ref) -> surp::Result<U>,
    ) -> surp::Result<Vec<U>> {
        list.iter().map(|item| read(item?)).collect()
    }
    let (grid, pair) = (row.grid()?, row.pair()?);
    Ok(Row {
        small: row.small()?,
        signed: row.signed()?,
        wide: row.wide()?,
        flag: row.flag()?,
        letter: row.letter()?,
        ratio: row.ratio()?,
        precise: row.precise()?,
        name: row.name()?.into(),
        note: row.note()?.map(String::from),
        twice: row.twice()?,
        bytes: row.bytes()?.as_bytes()?.into(),
        run: all(row.run()?, Ok)?,
        words: all(row.words()?, |word| Ok(word.into()))?,
        children: all(row.children()?, read_child)?,
        grid: [grid.get(0)?, grid.get(1)?, grid.get(2)?],
        pair: (pair.0, pair.1.into()),
        boxed: read_child(row.boxed()?)?.into(),
        maybe: row.maybe()?.map(read_child).transpose()?,
        shape: match row.shape()? {
            ShapeView::Dot => Shape::Dot,
            ShapeView::Circle(circle) => Shape::Circle { radius: circle.radius()? },
            ShapeView::Path(path) => Shape::Path(path._0()?.into(), all(path._1()?, Ok)?),
        },
        level: row.level()?,
        point: row.point()?,
        id: Id(row.id()?),
        email: row.email()?,
        map: row.map()?,
        set: row.set()?,
        wait: row.wait()?,
        foreign: row.foreign()?,
    })
}

pub fn read_child(child: ChildView<'_>) -> surp::Result<Child> {
    Ok(Child { count: child.count()?, label: child.label()?.into() })
}

pub fn encoded(value: &(impl Encode + ?Sized)) -> Vec<u8> {
    surp::encode(value).unwrap()
}

/// An error's kind and path.
#[track_caller]
pub fn failure(result: surp::Result<impl Debug>) -> (ErrorKind, String) {
    let error = result.unwrap_err();
    (error.kind(), error.path().into())
}

/// The same cases on every run, and no files left behind.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

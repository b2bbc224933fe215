//! Writes the twin of the value in `test_rust.py` in every form, or checks what Python wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs::{self, File};
use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Utc};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use surp::file::{Config, Reader, SchemaWriter, Writer};
use surp::{Decode, Encode};
use uuid::Uuid;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RECORDS: usize = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Encode, Decode)]
struct Everything {
    flag: bool,
    small: i8,
    huge: u128,
    tiny: i128,
    ratio: f64,
    name: String,
    note: Option<String>,
    #[serde(with = "serde_bytes")]
    blob: Vec<u8>,
    pair: (u8, String),
    colours: Vec<Colour>,
    tags: BTreeSet<String>,
    by_id: BTreeMap<Uuid, Decimal>,
    moments: Vec<DateTime<Utc>>,
    local: DateTime<FixedOffset>,
    naive: NaiveDateTime,
    day: NaiveDate,
    clock: NaiveTime,
    wait: Option<Duration>,
    peers: Vec<IpAddr>,
    samples: Vec<f32>,
    grid: Vec<Vec<i16>>,
    mask: Vec<bool>,
    pixels: Vec<u8>,
    child: Child,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Encode, Decode)]
enum Colour {
    Red,
    Green,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Encode, Decode)]
struct Child {
    children: Vec<Child>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Encode, Decode)]
enum Shape {
    Dot,
    Circle { radius: u32 },
    Stamp { at: NaiveDate },
}

fn everything() -> Result<Everything> {
    let moments =
        ["1969-12-31T23:59:59Z", "2031-04-05T06:07:08.250Z", "2031-04-05T06:07:08.000009Z"];
    Ok(Everything {
        flag: true,
        small: -128,
        huge: u128::MAX,
        tiny: i128::MIN,
        ratio: 0.1,
        name: "naïve 🦀".into(),
        note: None,
        blob: vec![0, 255],
        pair: (7, "seven".into()),
        colours: vec![Colour::Green, Colour::Red, Colour::Green],
        tags: ["b".into(), "a".into(), "c".into()].into(),
        by_id: [(Uuid::from_u128(0xABCD << 100 | 1), "-19.90".parse()?)].into(),
        moments: moments.map(str::parse).into_iter().collect::<std::result::Result<_, _>>()?,
        local: "2031-04-05T06:07:08+05:45".parse()?,
        naive: "0987-04-05T06:07:08.500".parse()?,
        day: "1815-12-10".parse()?,
        clock: "23:59:01.125".parse()?,
        wait: Some(Duration::new(90_061, 5000)),
        peers: vec!["192.0.2.1".parse()?, "2001:db8::1".parse()?],
        samples: vec![0.5, -2.25, 3.0],
        grid: vec![vec![1, -2, 300, 4], vec![5, 6, 7, 8]],
        mask: (0..10).map(|index| index % 3 == 0).collect(),
        pixels: vec![1, 2, 250],
        child: Child { children: vec![Child { children: Vec::new() }] },
    })
}

fn shapes() -> Result<Vec<Shape>> {
    Ok(vec![Shape::Circle { radius: 2 }, Shape::Dot, Shape::Stamp { at: "2031-04-05".parse()? }])
}

fn write(folder: &Path) -> Result<()> {
    let value = everything()?;
    fs::write(folder.join("serde.message"), surp::to_vec(&value)?)?;
    fs::write(folder.join("schema.message"), surp::encode(&value)?)?;
    fs::write(folder.join("everything.schema"), surp::Schema::of::<Everything>().to_string())?;
    fs::write(folder.join("serde-shapes.message"), surp::to_vec(&shapes()?)?)?;
    fs::write(folder.join("schema-shapes.message"), surp::encode(&shapes()?)?)?;
    fs::write(folder.join("shapes.schema"), surp::Schema::of::<Vec<Shape>>().to_string())?;

    let config = Config::new().block_size(10_000);
    let mut serde = Writer::new(File::create(folder.join("serde.surp"))?, config)?;
    let mut schema = SchemaWriter::new(File::create(folder.join("schema.surp"))?, config)?;
    for _ in 0..RECORDS {
        serde.write(&value)?;
        schema.write(value.clone())?;
    }
    serde.finish()?;
    schema.finish()?;
    Ok(())
}

fn check(folder: &Path) -> Result<()> {
    let (value, read) = (everything()?, |name| fs::read(folder.join(name)));
    assert_eq!(surp::from_slice::<Everything>(&read("serde.message")?)?, value);
    assert_eq!(surp::decode::<Everything>(&read("schema.message")?)?, value);
    assert_eq!(surp::from_slice::<Vec<Shape>>(&read("serde-shapes.message")?)?, shapes()?);
    assert_eq!(surp::decode::<Vec<Shape>>(&read("schema-shapes.message")?)?, shapes()?);

    let open = |name| File::open(folder.join(name)).map(|file| Reader::new(file, Config::new()));
    let serde: surp::Result<Vec<Everything>> = open("serde.surp")?.deserialize().collect();
    let schema: surp::Result<Vec<Everything>> = open("schema.surp")?.decode().collect();
    assert_eq!(serde?, vec![value.clone(); RECORDS]);
    assert_eq!(schema?, vec![value; RECORDS]);
    Ok(())
}

fn main() -> Result<()> {
    match Vec::from_iter(std::env::args()).as_slice() {
        [_, verb, folder] if verb == "write" => write(folder.as_ref()),
        [_, verb, folder] if verb == "check" => check(folder.as_ref()),
        _ => Err("usage: twin write|check FOLDER".into()),
    }
}

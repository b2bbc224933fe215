//! Blocks that cannot be decoded whole.

use std::num::NonZero;

use surp::file::{Config, Encoder, Reader, SchemaWriter, Writer};
use surp::{DecodeOwned, Encode, ErrorKind, Options, Schema, Value};

use crate::support::*;

/// Just the records at `misfits` fail, each under its own number.
#[track_caller]
fn check<T>(
    records: impl Iterator<Item = surp::Result<T>>,
    total: usize,
    misfits: fn(usize) -> bool,
    number: fn(T) -> usize,
) {
    let outcomes = records.enumerate().map(|(index, record)| match record {
        Ok(record) => assert_eq!((number(record), misfits(index)), (index, false)),
        Err(error) => assert!(
            misfits(index) && error.path().starts_with(&format!("[{index}]")),
            "{index}: {error}"
        ),
    });
    assert_eq!(outcomes.count(), total);
}

fn is_misfit(index: usize) -> bool {
    index % 251 == 3
}

fn check_schema_mode<W: Encode, R: DecodeOwned>(
    make: fn(usize, bool) -> W,
    number: fn(R) -> usize,
) {
    for total in [5, 257, 5000] {
        let records = Vec::from_iter((0..total).map(|it| make(it, is_misfit(it))));
        let mut writer = SchemaWriter::new(Vec::new(), Config::new()).unwrap();
        writer.write_slice(&records).unwrap();
        check(reader(&writer.finish().unwrap()).decode(), total, is_misfit, number);
    }
}

#[test]
fn a_misfit_hides_no_other_record_in_schema_mode() {
    fn wide(index: usize, is_bad: bool) -> u32 {
        if is_bad { 70_000 } else { index as u32 }
    }
    check_schema_mode(wide, |it: u16| it.into());
    check_schema_mode(
        |it, bad| (it.to_string(), wide(it, bad)),
        |it: (String, u16)| it.0.parse().unwrap(),
    );
    check_schema_mode(|it, bad| vec![(1, wide(it, bad)); 3], |it: Vec<(u8, u16)>| it[2].1.into());
    check_schema_mode(|it, bad| (it, u8::from(!bad)), |it: (usize, NonZero<u8>)| it.0);
    check_schema_mode(|it, bad| (!bad).then_some(it), |it: usize| it);

    #[derive(Encode)]
    enum New {
        Known(usize),
        Added,
    }
    #[derive(surp::Decode)]
    enum Old {
        Known(usize),
    }
    check_schema_mode(|it, bad| if bad { New::Added } else { New::Known(it) }, |Old::Known(it)| it);
}

#[test]
fn a_misfit_hides_no_other_record_in_serde_mode() {
    let mut writer = Writer::new(Vec::new(), Config::new()).unwrap();
    for id in 0..9000 {
        let record =
            if is_misfit(id) { (vec![Value::from("x"), 1.into()], id) } else { (vec![], id) };
        writer.write(&record).unwrap();
    }
    check(
        reader(&writer.finish().unwrap()).deserialize(),
        9000,
        is_misfit,
        |it: (Vec<u8>, usize)| it.1,
    );

    let run = Vec::from_iter((0..9000).map(|id| if is_misfit(id) { -1 } else { id as i32 }));
    let file = one_block(None, &surp::to_vec(&run).unwrap(), 9000);
    check(reader(&file).deserialize(), 9000, is_misfit, |it: usize| it);
}

fn one_block(schema: Option<&Schema>, message: &[u8], count: usize) -> Vec<u8> {
    let mut encoder = Encoder::new(schema, Config::new()).unwrap();
    [encoder.block(message, count).unwrap().concat(), encoder.finish()].concat()
}

/// An earlier release wrote such blocks, whose `None`s take far more room once decoded.
#[test]
fn a_block_past_the_default_budget_is_read_in_parts() {
    type Sparse = (u8, Option<[u8; 16384]>);
    let message = surp::encode(&vec![(7u8, None::<u8>); 10_000]).unwrap();
    let file = one_block(Some(&Schema::of::<Sparse>()), &message, 10_000);
    let whole = reader(&file).next_block().unwrap().unwrap().decode::<Sparse>().map(drop);
    assert_eq!(whole.unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert_eq!(
        reader(&file).decode::<Sparse>().map(|it| u64::from(it.unwrap().0)).sum::<u64>(),
        70_000
    );

    let limited = Config::new().options(Options::new().max_alloc(1 << 20));
    let (records, error) = collect(Reader::new(&file[..], limited).decode::<Sparse>());
    assert_eq!((records.len(), error.unwrap().kind()), (0, ErrorKind::MemoryLimit));

    type Page = Option<[[u64; 32]; 32]>;
    let file = one_block(None, &surp::to_vec(&vec![(); 30_000]).unwrap(), 30_000);
    assert_eq!(reader(&file).deserialize::<Page>().flatten().count(), 30_000);
}

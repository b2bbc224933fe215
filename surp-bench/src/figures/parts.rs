//! Figures for what only Surp does, each over another way to the same data: arrays, views, edits,
//! unknown fields and files written a record at a time.

use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::Result;
use surp::arrays::Codec;
use surp::file::{Config, SchemaWriter};
use surp::{Decode, DecodeOwned, Encode, Schema, Unknown, View};

use super::{Figures, Reading, lab};
use crate::datasets::log::{self, Log};
use crate::job::Job;

type Make = fn() -> Result<Job>;

/// Each figure's name, and the job over which it is taken.
const PAIRS: [(&str, Make, Make); 8] = [
    (
        "200,000 log rows: arrays ÷ decode",
        || arrays(&logs(200_000), None),
        || decoded(&logs(200_000)),
    ),
    (
        "200,000 log rows: arrays of one number ÷ of all",
        || arrays(&logs(200_000), Some("size")),
        || arrays(&logs(200_000), None),
    ),
    (
        "2,000,000 u32: arrays ÷ decode",
        || arrays(&numbers(2_000_000), None),
        || decoded(&numbers(2_000_000)),
    ),
    (
        "20,000 rows: view of each one's map ÷ decode",
        || each_map(20_000),
        || decoded(&labelled(20_000)),
    ),
    (
        "300,000 rows: view by a loop of get ÷ 30,000 rows",
        || each_index(300_000),
        || each_index(30_000),
    ),
    ("10,000 rows with an empty Unknown: encode ÷ without", encoded::<Keeping>, encoded::<Plain>),
    (
        "10,000 rows with an empty Unknown: decode ÷ without",
        || decoded(&people::<Keeping>()?),
        || decoded(&people::<Plain>()?),
    ),
    ("10,000 log rows: SchemaWriter::write ÷ write_slice", || written(true), || written(false)),
];

impl Figures {
    pub(super) fn add_times_of_parts(&mut self) {
        for (name, ours, other) in PAIRS {
            self.add(format!("{name}, time"), move |_| lab::time_ratio(ours()?, other()?));
        }
    }

    pub(super) fn add_memory_of_parts(&mut self, probe: super::memory::Probe) {
        let peak = move |mut job: Job| {
            let mut outcome = Ok(());
            let usage = probe(&mut || outcome = job.run(1));
            outcome.map(|()| usage.peak)
        };
        let (name, ours, other) = PAIRS[0];
        self.add(format!("{name}, peak memory"), move |_| {
            Ok(Reading::bytes(peak(ours()?)?, peak(other()?)?))
        });
        self.add(
            "10,000,000 u32: edit that widens one ÷ the new message, peak memory".into(),
            move |_| {
                let narrow =
                    surp::encode(&Vec::from_iter((0..10_000_000u32).map(|item| item % 200)))?;
                let widen = move || {
                    let mut bytes = narrow.clone();
                    surp::edit::<Vec<u32>>(&mut bytes).set(|items| items.at(5), &u32::MAX)?;
                    Ok(bytes.len())
                };
                let len = widen()?;
                Ok(Reading::bytes(peak(Job::new(&[], widen))?, len))
            },
        );
    }
}

fn logs(rows: usize) -> Vec<Log> {
    log::generate(rows).logs
}

fn numbers(len: u32) -> Vec<u32> {
    (0..len).map(|item| item.wrapping_mul(0x9E37_79B9)).collect()
}

fn decoded<T: Encode + DecodeOwned + 'static>(rows: &[T]) -> Result<Job> {
    let bytes = surp::encode(rows)?;
    Ok(Job::new(&[], move || Ok(surp::decode::<Vec<T>>(&bytes)?)))
}

fn arrays<T: Encode>(rows: &[T], field: Option<&'static str>) -> Result<Job> {
    let (bytes, schema) = (surp::encode(rows)?, Schema::of::<T>());
    Ok(Job::new(&[], move || {
        let all = Codec::new().schema(&schema);
        Ok(field.into_iter().fold(all, |all, field| all.fields([field])).decode_list(&bytes)?)
    }))
}

#[derive(Encode, Decode, View)]
struct Labelled {
    id: u32,
    labels: BTreeMap<String, u32>,
}

fn labelled(rows: u32) -> Vec<Labelled> {
    let labels = |id: u32| (0..2 + id % 5).map(|key| (format!("label {}", key * id), id)).collect();
    (0..rows).map(|id| Labelled { id, labels: labels(id) }).collect()
}

fn each_map(rows: u32) -> Result<Job> {
    let bytes = surp::encode(&labelled(rows))?;
    Ok(Job::new(&[], move || {
        let rows = surp::view::<Vec<Labelled>>(&bytes)?;
        Ok(rows.iter().map(|row| Ok(row?.labels()?.len())).sum::<surp::Result<usize>>()?)
    }))
}

fn each_index(rows: u32) -> Result<Job> {
    let bytes = surp::encode(&labelled(rows))?;
    Ok(Job::new(&[], move || {
        let rows = surp::view::<Vec<Labelled>>(&bytes)?;
        (0..rows.len()).try_fold(0, |all, index| Ok(all ^ rows.get(index)?.id()?))
    }))
}

#[derive(Encode, Decode)]
struct Plain(u64, String, u16, Option<String>, f32);

#[derive(Encode, Decode)]
struct Keeping(u64, String, u16, Option<String>, f32, #[surp(unknown)] Unknown);

fn people<T: DecodeOwned>() -> Result<Vec<T>> {
    let row = |log: Log| {
        Plain(
            log.size,
            log.request,
            log.code,
            (log.size.is_multiple_of(2)).then_some(log.userid),
            0.5,
        )
    };
    Ok(surp::decode(&surp::encode(&Vec::from_iter(logs(10_000).into_iter().map(row)))?)?)
}

fn encoded<T: Encode + DecodeOwned + 'static>() -> Result<Job> {
    let (rows, mut out) = (people::<T>()?, Vec::new());
    Ok(Job::new(&[], move || {
        out.clear();
        Ok(surp::encode_into(&rows, &mut out)?)
    }))
}

fn written(is_one_by_one: bool) -> Result<Job> {
    let rows = Vec::from_iter(logs(10_000).into_iter().map(Rc::new));
    Ok(Job::new(&[], move || {
        let mut writer = SchemaWriter::new(std::io::sink(), Config::new())?;
        if is_one_by_one {
            rows.iter().try_for_each(|row| writer.write(Rc::clone(row)))?;
        } else {
            writer.write_slice(&rows)?;
        }
        Ok(writer.finish()?)
    }))
}

//! Access by path, in Surp's self-describing mode.

use std::collections::BTreeMap;

use super::{Builder, read, read_text, tasks, update};
use crate::datasets::log::Logs;
use crate::datasets::one_record::Record;
use crate::formats::{Format, Surp};
use crate::job::{Job, check};
use crate::workloads::Operation::{ReadOne, UpdateOne, UpdateRows};

pub fn one_record(suite: Builder<Record>) -> Builder<Record> {
    suite
        .case(Surp::NAME, ReadOne, |record| {
            read_text::<Surp, _>(&*record, tasks::location, |wire| Ok(surp::get(wire, "location")?))
        })
        .case(Surp::NAME, UpdateOne, |record| {
            update::<Surp, _, _>(&*record, tasks::rename_first_entry, |wire| {
                let mut copy = wire.to_vec();
                surp::set(&mut copy, "list[0].name", tasks::NEW_NAME)?;
                Ok(copy)
            })
        })
}

pub fn log(suite: Builder<Logs>) -> Builder<Logs> {
    suite
        .case(Surp::NAME, ReadOne, |logs| {
            let path = middle_code_path(&logs);
            read::<Surp, _, _>(&*logs, tasks::middle_code, move |wire| Ok(surp::get(wire, &path)?))
        })
        .case(Surp::NAME, UpdateOne, |logs| {
            let path = middle_code_path(&logs);
            update::<Surp, _, _>(&*logs, tasks::reset_middle_code, move |wire| {
                let mut copy = wire.to_vec();
                surp::set(&mut copy, &path, &tasks::NEW_CODE)?;
                Ok(copy)
            })
        })
}

/// Replaces one value again and again, each time with a map whose key the message has never held.
pub fn new_keys(suite: Builder<Vec<String>>) -> Builder<Vec<String>> {
    suite.case(Surp::NAME, UpdateRows, |keys| {
        let maps: Vec<_> = keys.iter().map(|key| BTreeMap::from([(key.clone(), 1)])).collect();
        let last = maps.last().cloned();
        let step = move || {
            let mut message = surp::to_vec(&[()])?;
            maps.iter().try_for_each(|map| surp::set(&mut message, "[0]", map))?;
            Ok(message)
        };
        let message = step()?;
        check(&surp::get(&message, "[0]")?, &last)?;
        Ok(Job::new(&message, step))
    })
}

fn middle_code_path(logs: &Logs) -> String {
    format!("logs[{}].code", tasks::middle_row(logs))
}

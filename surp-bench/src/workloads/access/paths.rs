//! Access by path, in Surp's self-describing mode.

use super::{Builder, read, read_text, tasks, update};
use crate::datasets::log::Logs;
use crate::datasets::one_record::Record;
use crate::formats::{Format, Surp};
use crate::workloads::Operation::{ReadOne, UpdateOne};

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

fn middle_code_path(logs: &Logs) -> String {
    format!("logs[{}].code", tasks::middle_row(logs))
}

//! Reading old data with a type that has since gained three fields.

use super::{Builder, Operation};
use crate::datasets::log::{Address, Log, Logs};
use crate::formats::{Format, SurpSchema};
use crate::job::{Job, check, message_of};

#[derive(PartialEq, surp::Decode)]
struct NewLogs {
    logs: Vec<NewLog>,
}

#[derive(PartialEq, surp::Decode)]
struct NewLog {
    address: Address,
    identity: String,
    userid: String,
    date: String,
    request: String,
    code: u16,
    size: u64,
    referrer: Option<String>,
    #[surp(default)]
    latency_micros: u32,
    #[surp(default)]
    cached: bool,
}

impl From<Log> for NewLog {
    fn from(old: Log) -> Self {
        Self {
            address: old.address,
            identity: old.identity,
            userid: old.userid,
            date: old.date,
            request: old.request,
            code: old.code,
            size: old.size,
            referrer: None,
            latency_micros: 0,
            cached: false,
        }
    }
}

pub fn log(suite: Builder<Logs>) -> Builder<Logs> {
    suite.case(SurpSchema::NAME, Operation::DecodeEvolved, |old| {
        let message = message_of::<SurpSchema, Logs>(&old)?;
        let decode = |wire: &[u8]| Ok(surp::decode::<NewLogs>(wire)?);
        let logs = old.logs.iter().cloned().map(NewLog::from).collect();
        check(&surp::decode(&message)?, &NewLogs { logs })?;
        Ok(Job::on_message(message, decode))
    })
}

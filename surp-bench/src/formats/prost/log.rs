//! Messages for `log`.

use prost::Message;

use super::{ToMessage, messages};
use crate::datasets::log as data;

#[derive(PartialEq, Message)]
pub struct Logs {
    #[prost(message, repeated, tag = 1)]
    logs: Vec<Log>,
}

impl ToMessage for data::Logs {
    type Message = Logs;

    fn to_message(&self) -> Logs {
        Logs { logs: messages(&self.logs) }
    }
}

#[derive(PartialEq, Message)]
pub struct Log {
    #[prost(message, required, tag = 1)]
    address: Address,
    #[prost(string)]
    identity: String,
    #[prost(string)]
    userid: String,
    #[prost(string)]
    date: String,
    #[prost(string)]
    request: String,
    #[prost(uint32)]
    code: u32,
    #[prost(uint64)]
    size: u64,
}

impl ToMessage for data::Log {
    type Message = Log;

    fn to_message(&self) -> Log {
        Log {
            address: self.address.to_message(),
            identity: self.identity.clone(),
            userid: self.userid.clone(),
            date: self.date.clone(),
            request: self.request.clone(),
            code: self.code.into(),
            size: self.size,
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Address {
    #[prost(uint32, tag = 1)]
    x0: u32,
    #[prost(uint32)]
    x1: u32,
    #[prost(uint32)]
    x2: u32,
    #[prost(uint32)]
    x3: u32,
}

impl ToMessage for data::Address {
    type Message = Address;

    fn to_message(&self) -> Address {
        Address { x0: self.x0.into(), x1: self.x1.into(), x2: self.x2.into(), x3: self.x3.into() }
    }
}

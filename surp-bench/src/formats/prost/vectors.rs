//! Messages for the typed vectors, with fixed widths where Protobuf has them.

use prost::Message;

use super::ToMessage;

#[derive(PartialEq, Message)]
pub struct F64s {
    #[prost(double, repeated, tag = 1)]
    values: Vec<f64>,
}

impl ToMessage for Vec<f64> {
    type Message = F64s;

    fn to_message(&self) -> F64s {
        F64s { values: self.clone() }
    }
}

#[derive(PartialEq, Message)]
pub struct F32s {
    #[prost(float, repeated, tag = 1)]
    values: Vec<f32>,
}

impl ToMessage for Vec<f32> {
    type Message = F32s;

    fn to_message(&self) -> F32s {
        F32s { values: self.clone() }
    }
}

#[derive(PartialEq, Message)]
pub struct U64s {
    #[prost(fixed64, repeated, tag = 1)]
    values: Vec<u64>,
}

impl ToMessage for Vec<u64> {
    type Message = U64s;

    fn to_message(&self) -> U64s {
        U64s { values: self.clone() }
    }
}

#[derive(PartialEq, Message)]
pub struct U32s {
    #[prost(fixed32, repeated, tag = 1)]
    values: Vec<u32>,
}

impl ToMessage for Vec<u32> {
    type Message = U32s;

    fn to_message(&self) -> U32s {
        U32s { values: self.clone() }
    }
}

#[derive(PartialEq, Message)]
pub struct U16s {
    #[prost(uint32, repeated, tag = 1)]
    values: Vec<u32>,
}

impl ToMessage for Vec<u16> {
    type Message = U16s;

    fn to_message(&self) -> U16s {
        U16s { values: self.iter().copied().map(u32::from).collect() }
    }
}

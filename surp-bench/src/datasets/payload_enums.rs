//! Held out: an editor's input events, with variants of every form in no particular order.

#![allow(missing_docs, reason = "fields of sample data mean no more than their names")]

use serde::{Deserialize, Serialize};

use super::rng::Rng;

/// One thing that the user did.
// Spelled out, because bincode's derive loses track of a variant's fields inside a macro.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, surp::Encode, surp::Decode)]
#[cfg_attr(
    feature = "harness",
    derive(bincode::Encode, bincode::Decode),
    derive(bitcode::Encode, bitcode::Decode),
    derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize),
    derive(wincode::SchemaWrite, wincode::SchemaRead)
)]
pub enum Input {
    Idle,
    Key(u32),
    Scroll(f32, f32),
    Move { x: i32, y: i32 },
    Paste(String),
    Select { layer: Option<u32>, objects: Vec<u32> },
}

/// Generates `records` events.
pub fn generate(records: usize) -> Vec<Input> {
    Rng::new(0xC005_0301).repeat(records, |rng| match rng.below(20) {
        0..2 => Input::Idle,
        2..7 => Input::Key(rng.below(128) as u32),
        7..10 => Input::Scroll(rng.f32(), rng.f32()),
        10..17 => {
            Input::Move { x: rng.range(-2000..2000) as i32, y: rng.range(-1200..1200) as i32 }
        }
        17 => {
            let len = rng.index(80);
            Input::Paste(rng.letters(len))
        }
        _ => Input::Select {
            layer: rng.option(|rng| rng.below(12) as u32),
            objects: rng.list(1..8, |rng| rng.below(50_000) as u32),
        },
    })
}

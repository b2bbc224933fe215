//! One document: a bushy tree, as a recursive enum, and a long chain.
//!
//! The derives are spelled out because bitcode's does not take recursive types, and rkyv's needs
//! its bounds written by hand.

#![allow(missing_docs, reason = "fields of sample data mean no more than their names")]

#[cfg(feature = "harness")]
use rkyv::{rancor::Source, ser::Allocator, ser::Writer, validation::ArchiveContext};
use serde::{Deserialize, Serialize};

use super::rng::Rng;

/// The whole document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, surp::Encode, surp::Decode)]
#[cfg_attr(
    feature = "harness",
    derive(bincode::Encode, bincode::Decode),
    derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize),
    derive(wincode::SchemaWrite, wincode::SchemaRead)
)]
pub struct Document {
    pub tree: Node,
    pub linear_50: Chain,
}

/// A node of the tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, surp::Encode, surp::Decode)]
#[cfg_attr(
    feature = "harness",
    derive(bincode::Encode, bincode::Decode),
    derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize),
    derive(wincode::SchemaWrite, wincode::SchemaRead),
    rkyv(serialize_bounds(__S: Writer + Allocator, __S::Error: Source)),
    rkyv(deserialize_bounds(__D::Error: Source)),
    rkyv(bytecheck(bounds(__C: ArchiveContext, __C::Error: Source)))
)]
pub enum Node {
    Branch {
        #[cfg_attr(feature = "harness", rkyv(omit_bounds))]
        children: Vec<Node>,
        meta: String,
    },
    Number(u64),
    Text(String),
    Flag(bool),
}

/// A link of the chain. It has one successor or a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, surp::Encode, surp::Decode)]
#[cfg_attr(
    feature = "harness",
    derive(bincode::Encode, bincode::Decode),
    derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize),
    derive(wincode::SchemaWrite, wincode::SchemaRead),
    rkyv(serialize_bounds(__S: Writer + Allocator, __S::Error: Source)),
    rkyv(deserialize_bounds(__D::Error: Source)),
    rkyv(bytecheck(bounds(__C: ArchiveContext, __C::Error: Source)))
)]
pub struct Chain {
    /// Not a `Box`, through which wincode's derive cannot recurse.
    #[cfg_attr(feature = "harness", rkyv(omit_bounds))]
    pub next: Vec<Chain>,
    pub value: Option<u64>,
}

/// Generates a document whose tree has 3 to the power of `depth` leaves. The published depth is 10.
pub fn generate(depth: usize) -> Document {
    let end = Chain { next: Vec::new(), value: Some(42) };
    Document {
        tree: node(&mut Rng::new(0xC005_0003), depth),
        linear_50: (0..50).fold(end, |next, _| Chain { next: vec![next], value: None }),
    }
}

fn node(rng: &mut Rng, levels_below: usize) -> Node {
    if levels_below > 0 {
        return Node::Branch {
            children: rng.repeat(3, |rng| node(rng, levels_below - 1)),
            meta: rng.letters(8),
        };
    }
    match rng.below(3) {
        0 => Node::Number(rng.below(10_000)),
        1 => Node::Text(rng.letters(10)),
        _ => Node::Flag(rng.flag()),
    }
}

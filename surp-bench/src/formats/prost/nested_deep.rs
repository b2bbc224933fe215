//! Messages for `nested_deep`.

use prost::Message;

use super::{ToMessage, messages};
use crate::datasets::nested_deep as data;

#[derive(PartialEq, Message)]
pub struct Document {
    #[prost(message, required, tag = 1)]
    tree: Node,
    #[prost(message, required)]
    linear_50: Chain,
}

impl ToMessage for data::Document {
    type Message = Document;

    fn to_message(&self) -> Document {
        Document { tree: self.tree.to_message(), linear_50: self.linear_50.to_message() }
    }
}

#[derive(PartialEq, Message)]
pub struct Node {
    #[prost(oneof = "Kind", tags = "1, 2, 3, 4")]
    kind: Option<Kind>,
}

#[derive(PartialEq, prost::Oneof)]
enum Kind {
    #[prost(message, tag = 1)]
    Branch(Branch),
    #[prost(uint64, tag = 2)]
    Number(u64),
    #[prost(string, tag = 3)]
    Text(String),
    #[prost(bool, tag = 4)]
    Flag(bool),
}

#[derive(PartialEq, Message)]
struct Branch {
    #[prost(message, repeated, tag = 1)]
    children: Vec<Node>,
    #[prost(string)]
    meta: String,
}

impl ToMessage for data::Node {
    type Message = Node;

    fn to_message(&self) -> Node {
        let kind = match self {
            Self::Branch { children, meta } => {
                Kind::Branch(Branch { children: messages(children), meta: meta.clone() })
            }
            Self::Number(number) => Kind::Number(*number),
            Self::Text(text) => Kind::Text(text.clone()),
            Self::Flag(flag) => Kind::Flag(*flag),
        };
        Node { kind: Some(kind) }
    }
}

#[derive(PartialEq, Message)]
pub struct Chain {
    #[prost(message, repeated, tag = 1)]
    next: Vec<Chain>,
    #[prost(uint64, optional)]
    value: Option<u64>,
}

impl ToMessage for data::Chain {
    type Message = Chain;

    fn to_message(&self) -> Chain {
        Chain { next: messages(&self.next), value: self.value }
    }
}

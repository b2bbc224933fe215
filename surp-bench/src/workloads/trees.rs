//! Datasets as dynamic trees. All formats share one tree type, so all build the same thing.

use std::iter;

use serde::Serialize;
use serde_json::{Value, json};

use crate::datasets::nested_deep::{Chain, Document, Node};

pub fn json<T: Serialize>(data: &T) -> Value {
    serde_json::to_value(data).expect("datasets have only string keys")
}

/// A tree that keeps bytes as bytes, which `serde_json::Value` cannot.
pub fn with_bytes<T: Serialize>(data: &T) -> surp::Value {
    surp::to_value(data).expect("datasets are within the default limits")
}

/// The published form of the document, whose keys are numbered by level and whose leaves are bare.
pub fn nested_deep(document: &Document) -> Value {
    json!({ "tree": node(&document.tree, 0), "linear_50": chain(&document.linear_50) })
}

fn node(typed: &Node, depth: usize) -> Value {
    match typed {
        Node::Branch { children, meta } => {
            let children = children.iter().map(|child| node(child, depth + 1)).collect();
            Value::from_iter([(format!("d{depth}"), children), ("meta".to_owned(), json!(meta))])
        }
        Node::Number(number) => json!(number),
        Node::Text(text) => json!(text),
        Node::Flag(flag) => json!(flag),
    }
}

fn chain(link: &Chain) -> Value {
    match link.next.first() {
        Some(next) => {
            let links_below = iter::successors(Some(next), |link| link.next.first()).count() - 1;
            Value::from_iter([(format!("l{links_below}"), chain(next))])
        }
        None => json!(link.value),
    }
}

//! The records of the golden files. Their names are part of the frozen schemas.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use surp::{Decode, Encode, View};

#[derive(Encode, Decode, View, Serialize, Deserialize, Debug, PartialEq)]
pub struct Order {
    pub id: u64,
    pub customer: String,
    pub delivery: Delivery,
    pub items: Vec<u16>,
}

#[derive(Encode, Decode, View, Serialize, Deserialize, Debug, PartialEq)]
pub enum Delivery {
    Pickup,
    Post { zip: u32 },
}

/// What a later program appended: `Order` without its items, and with a note.
#[derive(Encode, Decode, Debug, PartialEq)]
#[surp(reserved(3))]
pub struct LaterOrder {
    #[surp(id = 0)]
    pub id: u64,
    #[surp(id = 1)]
    pub customer: String,
    #[surp(id = 2)]
    pub delivery: Delivery,
    #[surp(id = 4)]
    pub note: Option<String>,
}

pub fn order(n: u16) -> Order {
    Order {
        id: 1000 + u64::from(n),
        customer: ["Ada", "Alan", "Grace"][usize::from(n % 3)].into(),
        delivery: match n % 4 {
            0 => Delivery::Pickup,
            _ => Delivery::Post { zip: 90_000 + u32::from(n) },
        },
        items: (n..n + n % 3).collect(),
    }
}

pub fn orders(count: u16) -> Vec<Order> {
    (0..count).map(order).collect()
}

pub fn later_order(n: u16, note: Option<&str>) -> LaterOrder {
    let Order { id, customer, delivery, .. } = order(n);
    LaterOrder { id, customer, delivery, note: note.map(String::from) }
}

/// Uses every part of the grammar of a schema's text.
#[derive(Encode)]
pub struct Catalog {
    unsigned: (u8, u16, u32, u64, u128, usize),
    signed: (i8, i16, i32, i64, i128),
    others: (bool, char, f32, f64, (), (String,)),
    orders: Vec<LaterOrder>,
    tags: BTreeSet<Tag>,
    prices: BTreeMap<String, Result<u32, String>>,
    stock: Result<bool, ()>,
    #[surp(default)]
    wait: Duration,
    sizes: [Size; 2],
    state: State,
    #[surp(serde)]
    extra: Vec<u8>,
    parent: Option<Box<Catalog>>,
}

#[derive(Encode)]
#[surp(transparent)]
struct Tag(String);

#[derive(Encode)]
#[surp(packed)]
struct Size(f32, [u16; 2]);

#[derive(Encode)]
#[surp(reserved(1))]
#[expect(dead_code, reason = "only its schema is used")]
enum State {
    #[surp(id = 0, other)]
    Unknown,
    #[surp(id = 2)]
    Open(u8),
}

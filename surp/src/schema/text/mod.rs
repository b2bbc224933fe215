//! The text form of a schema. `docs/schemas.md` gives its grammar.

mod parse;
mod print;
mod tokens;

pub(super) use self::print::Brief;
use super::model::Leaf;

const fn int(signed: bool, bits: u8) -> Leaf {
    Leaf::Int { signed, bits }
}

const LEAVES: [(&str, Leaf); 16] = [
    ("bool", Leaf::Bool),
    ("u8", int(false, 8)),
    ("u16", int(false, 16)),
    ("u32", int(false, 32)),
    ("u64", int(false, 64)),
    ("u128", int(false, 128)),
    ("i8", int(true, 8)),
    ("i16", int(true, 16)),
    ("i32", int(true, 32)),
    ("i64", int(true, 64)),
    ("i128", int(true, 128)),
    ("char", Leaf::Char),
    ("f32", Leaf::F32),
    ("f64", Leaf::F64),
    ("String", Leaf::Text),
    ("Serde", Leaf::Serde),
];

fn leaf_named(name: &str) -> Option<Leaf> {
    LEAVES.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

/// Whether the text form already has a type of this name.
pub(super) fn is_built_in(name: &str) -> bool {
    matches!(name, "Option" | "Vec" | "Set" | "Map") || leaf_named(name).is_some()
}

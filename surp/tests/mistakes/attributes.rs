use surp::{Decode, Encode};

#[derive(Encode)]
#[surp(rename = "x", skip)]
struct Unknown {
    #[surp(flatten, other)]
    a: u8,
    #[surp(default, default)]
    b: u8,
    #[surp(skip = true)]
    c: u8,
    #[surp(with)]
    d: u8,
}

#[derive(Decode)]
#[surp(reserved = 1)]
#[surp(bound(both = ""))]
enum Values {
    #[surp(id = "one")]
    A,
    #[surp(id = 4294967296)]
    B,
    #[surp(default)]
    C,
}

// A type with mistakes still has an impl, so using it adds no errors.
fn main() {
    let _ = |value: &Unknown| surp::decode::<Values>(&surp::encode(value)?);
}

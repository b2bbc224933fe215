use surp::{Decode, Encode};

#[derive(Encode)]
#[surp(packed)]
struct Packed<T> {
    name: String,
    #[surp(default)]
    flags: [bool; 2],
    #[surp(serde)]
    any: T,
}

#[derive(Encode)]
#[surp(packed)]
struct Empty;

#[derive(Encode)]
#[surp(transparent)]
struct Two(u8, u8);

#[derive(Encode)]
#[surp(transparent, packed)]
struct Both(#[surp(id = 0)] u8);

#[derive(Encode)]
#[surp(transparent)]
enum NotAStruct {}

#[derive(Encode, Decode)]
struct Conversions {
    #[surp(into = u32)]
    only_there: char,
    #[surp(try_from = u32)]
    only_back: char,
    #[surp(skip, serde)]
    both: u8,
}

#[derive(Encode)]
union Union {
    a: u8,
}

fn main() {}

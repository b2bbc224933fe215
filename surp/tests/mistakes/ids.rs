use surp::{Decode, Encode};

#[derive(Encode, Decode)]
#[surp(reserved(2))]
struct Fields {
    #[surp(id = 1)]
    first: u8,
    #[surp(id = 1)]
    repeated: u8,
    #[surp(id = 2)]
    reserved: u8,
    forgotten: u8,
    #[surp(id = 3, skip)]
    skipped: u8,
}

#[derive(Encode)]
#[surp(reserved(1))]
struct NoIds(u8);

#[derive(Encode)]
enum Variants {
    #[surp(id = 0, other)]
    First,
    #[surp(id = 0)]
    Repeated,
    Forgotten,
    #[surp(id = 5, other)]
    SecondOther,
    #[surp(id = 6, other)]
    OtherWithFields(u8),
}

fn main() {}

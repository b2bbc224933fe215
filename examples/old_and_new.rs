//! Two releases of one program exchange orders, though their types differ.
//!
//! Run it with `cargo run --example old_and_new`.

mod old {
    use surp::{Decode, Encode};

    #[derive(Debug, PartialEq, Encode, Decode)]
    pub struct Order {
        #[surp(id = 0)]
        pub number: u32,
        #[surp(id = 1)]
        pub fax: Option<String>,
        #[surp(id = 2)]
        pub payment: Payment,
    }

    #[derive(Debug, PartialEq, Encode, Decode)]
    pub enum Payment {
        /// Declared from the start, so that later variants do not break this release.
        #[surp(id = 0, other)]
        Unknown,
        #[surp(id = 1)]
        Cash,
    }
}

mod new {
    use surp::{Decode, Encode};

    /// `number` was renamed and widened, `fax` was removed, and two fields were added.
    #[derive(Debug, PartialEq, Encode, Decode)]
    #[surp(reserved(1))]
    pub struct Order {
        #[surp(id = 0)]
        pub id: u64,
        #[surp(id = 3)]
        pub email: Option<String>,
        #[surp(id = 4, default = one)]
        pub parcels: u8,
        #[surp(id = 2)]
        pub payment: Payment,
    }

    fn one() -> u8 {
        1
    }

    #[derive(Debug, PartialEq, Encode, Decode)]
    pub enum Payment {
        #[surp(id = 0, other)]
        Unknown,
        #[surp(id = 1)]
        Cash,
        #[surp(id = 2)]
        Card { last_digits: u16 },
    }
}

fn main() -> surp::Result<()> {
    let sent = old::Order { number: 7, fax: Some("555 0100".into()), payment: old::Payment::Cash };
    let read: new::Order = surp::decode(&surp::encode(&sent)?)?;
    println!("The old program sent {sent:?}\nThe new program read {read:?}\n");
    assert_eq!(read, new::Order { id: 7, email: None, parcels: 1, payment: new::Payment::Cash });

    let mut sent = new::Order {
        id: 8,
        email: Some("ada@example.com".into()),
        parcels: 3,
        payment: new::Payment::Card { last_digits: 4242 },
    };
    let read: old::Order = surp::decode(&surp::encode(&sent)?)?;
    println!("The new program sent {sent:?}\nThe old program read {read:?}\n");
    assert_eq!(read, old::Order { number: 8, fax: None, payment: old::Payment::Unknown });

    sent.id = 5_000_000_000;
    let error = surp::decode::<old::Order>(&surp::encode(&sent)?).unwrap_err();
    println!("A value that the old type cannot hold is an error: {error}");
    assert_eq!(error.kind(), surp::ErrorKind::OutOfRange);
    Ok(())
}

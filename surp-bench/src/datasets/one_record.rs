//! One small message, used above all for reading and updating a single field.

derive_formats! {
    /// The whole message.
    pub struct Record {
        pub list: Vec<Entry>,
        pub initialized: bool,
        pub fruit: Fruit,
        pub location: String,
    }

    /// An item of the record's list.
    pub struct Entry {
        pub sibling: Sibling,
        pub name: String,
        pub rating: f64,
        pub postfix: char,
    }

    /// Three numbers of different types.
    pub struct Sibling {
        pub time: i32,
        pub ratio: f32,
        pub size: u16,
    }

    /// A choice with no payload.
    #[derive(Copy)]
    pub enum Fruit {
        Apples,
        Pears,
        Plums,
    }
}

/// Builds the message.
#[expect(clippy::approx_constant, reason = "the published values are near pi, not pi")]
pub fn generate() -> Record {
    let entry = |x: u16| Entry {
        sibling: Sibling {
            time: 123_456 + i32::from(x),
            ratio: 3.14159 + f32::from(x),
            size: 10_000 + x,
        },
        name: "Thirteen long".to_owned(),
        rating: 3.141_543_243_244_554_3 + f64::from(x),
        postfix: '!',
    };
    Record {
        list: (0..3).map(entry).collect(),
        initialized: true,
        fruit: Fruit::Apples,
        location: "https://example.com/ab".to_owned(),
    }
}

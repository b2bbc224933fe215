//! One small message of objects within objects.

derive_formats! {
    /// The whole message.
    pub struct NestedObject {
        pub fixed_object: Arrays,
        pub fixed_name_object: Names,
        pub another_object: Another,
        pub string_array: Vec<String>,
        pub string: String,
        pub number: f64,
        pub boolean: bool,
        pub another_bool: bool,
    }

    /// Three short lists of numbers.
    pub struct Arrays {
        pub int_array: Vec<i32>,
        pub float_array: Vec<f32>,
        pub double_array: Vec<f64>,
    }

    /// Five short strings.
    pub struct Names {
        pub name0: String,
        pub name1: String,
        pub name2: String,
        pub name3: String,
        pub name4: String,
    }

    /// The middle level.
    pub struct Another {
        pub string: String,
        pub another_string: String,
        pub boolean: bool,
        pub nested_object: Points,
    }

    /// The innermost level.
    pub struct Points {
        pub v3s: Vec<[f64; 3]>,
        pub id: String,
    }
}

/// Builds the message.
#[expect(clippy::approx_constant, reason = "the published value is 3.14, not pi")]
pub fn generate() -> NestedObject {
    NestedObject {
        fixed_object: Arrays {
            int_array: (0..=6).collect(),
            float_array: vec![0.1, 0.2, 0.3, 0.4, 0.5, 0.6],
            double_array: vec![
                3288398.238,
                2.33e24,
                28.9,
                0.928759872,
                0.22222848,
                0.1,
                0.2,
                0.3,
                0.4,
            ],
        },
        fixed_name_object: Names {
            name0: "Amara".to_owned(),
            name1: "Bastian".to_owned(),
            name2: "Chloe".to_owned(),
            name3: "Diego".to_owned(),
            name4: "Esther".to_owned(),
        },
        another_object: Another {
            string: "a few short words".to_owned(),
            another_string: "and another".to_owned(),
            boolean: false,
            nested_object: Points {
                v3s: vec![
                    [0.12345, 0.23456, 0.001345],
                    [0.3894675, 97.39827, 297.92387],
                    [18.18, 87.289, 2988.298],
                ],
                id: "604918273550".to_owned(),
            },
        },
        string_array: ["Oak", "Elm", "Sycamore", "Birch"].map(String::from).into(),
        string: "Good to see".to_owned(),
        number: 3.14,
        boolean: true,
        another_bool: false,
    }
}

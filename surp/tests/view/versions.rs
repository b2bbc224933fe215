//! Two releases of the same types.

pub mod old {
    use surp::{Decode, Encode, View};

    #[derive(Encode, Decode, View, Clone, Debug, PartialEq)]
    pub struct User {
        #[surp(id = 0)]
        pub age: u8,
        #[surp(id = 2)]
        pub name: String,
        #[surp(id = 3)]
        pub home: Home,
        #[surp(id = 4)]
        pub role: Role,
        #[surp(id = 5)]
        pub marks: Vec<u8>,
    }

    #[derive(Encode, Decode, View, Clone, Debug, PartialEq)]
    pub struct Home {
        pub rent: f32,
    }

    #[derive(Encode, Decode, View, Clone, Debug, PartialEq)]
    pub enum Role {
        Guest,
        #[surp(other)]
        Unknown,
    }

    pub fn users(len: usize) -> Vec<User> {
        let user = |n: usize| User {
            age: (n % 90) as u8,
            name: n.to_string(),
            home: Home { rent: n as f32 },
            role: Role::Guest,
            marks: vec![n as u8; n % 3],
        };
        (0..len).map(user).collect()
    }
}

pub mod new {
    use surp::{Decode, Encode, View};

    #[derive(Encode, Decode, View, Clone, Debug, PartialEq)]
    pub struct User {
        #[surp(id = 0)]
        pub age: i32,
        #[surp(id = 1)]
        pub phone: Option<String>,
        #[surp(id = 2)]
        pub name: Option<String>,
        #[surp(id = 3)]
        pub home: Option<Home>,
        #[surp(id = 4)]
        pub role: Role,
        #[surp(id = 5)]
        pub marks: Vec<u16>,
        #[surp(id = 40, default = first_settings)]
        pub settings: Settings,
    }

    #[derive(Encode, Decode, View, Clone, Debug, PartialEq)]
    pub struct Home {
        pub rent: f64,
        #[surp(default)]
        pub rooms: u8,
    }

    #[derive(Encode, Decode, View, Clone, Debug, PartialEq)]
    pub enum Role {
        Guest { host: Option<u8> },
        Unknown,
        Admin(String),
    }

    #[derive(Encode, Decode, View, Clone, Debug, PartialEq)]
    pub struct Settings {
        pub theme: String,
        pub keys: Vec<String>,
    }

    fn first_settings() -> Settings {
        Settings { theme: "dark".into(), keys: vec!["a".into(), "b".into()] }
    }

    /// Users that the old release can read, with something in every new field.
    pub fn users(len: usize) -> Vec<User> {
        let user = |n: usize| User {
            age: (n % 90) as i32,
            phone: n.is_multiple_of(2).then(|| format!("+{n}")),
            name: Some(n.to_string()),
            home: Some(Home { rent: n as f64, rooms: n as u8 }),
            role: if n % 3 == 1 {
                Role::Admin(n.to_string())
            } else {
                Role::Guest { host: Some(1) }
            },
            marks: vec![7; n % 3],
            settings: Settings { theme: n.to_string(), keys: vec![] },
        };
        (0..len).map(user).collect()
    }
}

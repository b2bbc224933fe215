//! One small message in which every field is optional.

#![allow(clippy::not_unsafe_ptr_arg_deref, reason = "in the output of FlatMessage's derive")]

#[cfg(feature = "harness")]
use flat_message::FlatMessage;

derive_formats! {
    /// Seven options, three of them empty.
    #[cfg_attr(feature = "harness", derive(FlatMessage), flat_message_options(store_name = false))]
    pub struct OptionFields {
        pub opt_one: Option<String>,
        pub opt_two: Option<u32>,
        pub opt_three: Option<bool>,
        pub opt_four: Option<Vec<u32>>,
        pub opt_five: Option<Vec<String>>,
        pub opt_six: Option<String>,
        pub opt_seven: Option<Vec<u32>>,
    }
}

/// Builds the message.
pub fn generate() -> OptionFields {
    let numbers =
        [1, 100, 1_000, 10_000].into_iter().flat_map(|scale| (1..=4).map(move |n| n * scale));
    let words = ["Every", "field", "here", "is", "an", "option", "value"];
    OptionFields {
        opt_one: Some("A line of text, thirty-eight bytes in.".to_owned()),
        opt_two: Some(12_345_678),
        opt_three: None,
        opt_four: Some(numbers.collect()),
        opt_five: Some(words.map(String::from).into()),
        opt_six: None,
        opt_seven: None,
    }
}

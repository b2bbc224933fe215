pub mod forbidding {
    #![forbid(dead_code, deprecated, unreachable_code, unreachable_patterns, unused)]
    #![forbid(unused_qualifications, nonstandard_style, unsafe_code, private_bounds)]
    #![forbid(clippy::all, clippy::pedantic)]

    use surp::{Decode, Encode, View};

    #[derive(Debug, PartialEq, Encode, Decode, View)]
    pub struct Row {
        pub n: u32,
        pub shape: Shape,
        #[surp(default)]
        pub never: Option<Never>,
    }

    #[derive(Debug, PartialEq, Encode, Decode, View)]
    pub enum Shape {
        Dot,
        Line(u8, #[surp(skip)] u8),
    }

    #[derive(Debug, PartialEq, Encode, Decode, View)]
    pub enum Never {}

    /// It only describes stored data.
    #[derive(Encode, Decode, View)]
    enum Unused<T> {
        Old { value: T },
    }
}

#[derive(Debug, PartialEq, surp::Encode, surp::Decode, surp::View)]
#[allow(non_snake_case, non_camel_case_types)]
enum camelCase {
    lower { userId: u32 },
    Other(#[allow(deprecated)] Old),
}

mod old {
    #[deprecated]
    #[derive(Debug, PartialEq, surp::Encode, surp::Decode, surp::View)]
    pub struct Old(pub u32);

    #[derive(surp::Encode, surp::Decode, surp::View)]
    pub enum Partly {
        #[deprecated]
        Gone(u8),
        Kept {
            #[deprecated]
            field: u8,
        },
    }
}

#[allow(deprecated)]
use old::Old;

#[test]
fn generated_code_meets_no_lint_of_the_users() {
    crate::round_trip(forbidding::Row { n: 1, shape: forbidding::Shape::Line(2, 0), never: None });
    let [bytes, _] = crate::round_trip(camelCase::lower { userId: 7 });
    let Ok(camelCaseView::lower(view)) = surp::view::<camelCase>(&bytes) else {
        panic!("another variant")
    };
    assert_eq!(view.userId().unwrap(), 7);
}

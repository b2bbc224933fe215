//! The derives of Surp's schema mode. Use them through the `surp` crate.
//!
//! Each runs in stages: `attributes` parses, `model` arranges, `checks` finds every mistake, and
//! one of the generators writes thin code that calls into `surp`.

mod adapter;
mod attributes;
mod bounds;
mod bypassed;
mod checks;
mod generate;
mod mistakes;
mod model;
mod name_checks;
mod normalize;
mod owned;
mod serde_attributes;

use proc_macro::TokenStream;
use syn::parse_macro_input;

use crate::attributes::Derive;
use crate::mistakes::Mistakes;
use crate::model::Container;

/// Lets `surp::encode` write this type.
///
/// ```
/// #[derive(surp::Encode)]
/// struct Reading<'a> {
///     sensor: &'a str,
///     celsius: f32,
///     #[surp(skip)]
///     is_shown: bool,
/// }
///
/// let bytes = surp::encode(&Reading { sensor: "roof", celsius: 21.5, is_shown: true })?;
///
/// assert_eq!(surp::decode::<(&str, f32)>(&bytes)?, ("roof", 21.5));
/// # Ok::<(), surp::Error>(())
/// ```
///
/// [`Decode`] has the rules for changing a type whose data is stored.
#[doc = include_str!("attributes.md")]
#[proc_macro_derive(Encode, attributes(surp))]
pub fn derive_encode(input: TokenStream) -> TokenStream {
    expand(input, Derive::Encode)
}

/// Lets `surp::decode` read this type, also from data that an older or newer version of it wrote.
///
/// ```
/// #[derive(surp::Encode)]
/// struct Old {
///     name: String,
///     fax: String,
///     visits: u16,
/// }
///
/// #[derive(surp::Decode, Debug, PartialEq)]
/// #[surp(reserved(1))]
/// struct New {
///     #[surp(id = 0)]
///     name: String,
///     #[surp(id = 2)]
///     visits: u64,
///     #[surp(id = 3)]
///     email: Option<String>,
/// }
///
/// let bytes = surp::encode(&Old { name: "Ada".into(), fax: "555 0100".into(), visits: 3 })?;
///
/// assert_eq!(surp::decode::<New>(&bytes)?, New { name: "Ada".into(), visits: 3, email: None });
/// # Ok::<(), surp::Error>(())
/// ```
///
/// # Changing a type
///
/// Fields and variants are found by id. Without `id` that is their position, and a message holds one
/// byte of each name to check it. So you may append, and any other edit is a `MovedId` error until
/// you give each member the position that it had as its `id`.
///
/// These changes give the right value or an error, in both directions:
///
/// | Change | What a reader does with the other version's data |
/// |---|---|
/// | Add a field, or remove one and reserve its id | Skips an unknown field. A missing one is `None` or its `default`, else an error. |
/// | Add a variant, or remove one and reserve its id | An unknown one is the `other` variant, else an error. |
/// | Give ids; then rename or reorder anything | Nothing changes. |
/// | Change an integer's width or sign; `f32` to `f64` | Takes the value if it fits exactly. |
/// | `T` to `Option<T>` | Takes the value. `None` is an error for the old reader. |
/// | Add or remove `Box`, `Rc`, `Arc`, `Cow` or `&` | Nothing changes. |
/// | Swap a `Vec`, deque, array or set for another | Takes the items if they fit. |
///
/// These can give a wrong value, since the bytes do not show them:
///
/// - Changing a field's meaning while its form stays, as from seconds to milliseconds, or the meaning
///   of a position in a tuple struct.
/// - Reusing an id, or replacing a name by the one in 256 that has the same check.
/// - Adding or removing `transparent` around a tuple, or a struct with ids.
/// - Reordering fields of one type in a `packed` struct, which can change in no other way either.
/// - Going from two directly nested options to three, or back.
///
/// `surp::Schema` turns a breaking change into a failing test.
#[doc = include_str!("attributes.md")]
#[proc_macro_derive(Decode, attributes(surp))]
pub fn derive_decode(input: TokenStream) -> TokenStream {
    expand(input, Derive::Decode)
}

/// Lets `surp::view` and `surp::edit` reach this type's fields. It needs [`Encode`] and
/// [`Decode`] beside it.
///
/// For a struct `Log` it makes `LogView`, with a method for each stored field; a tuple's are `_0`,
/// `_1` and so on. For an enum `Shape` with fields it makes an enum `ShapeView`, whose variant
/// `Circle` holds a `ShapeViewCircle` with such methods.
///
/// ```
/// #[derive(surp::Encode, surp::Decode, surp::View)]
/// struct Log {
///     path: String,
///     code: u16,
/// }
///
/// let mut bytes = surp::encode(&Log { path: "/".into(), code: 200 })?;
/// surp::edit::<Log>(&mut bytes).set(|log| log.code(), &404)?;
///
/// let log: LogView<'_> = surp::view::<Log>(&bytes)?;
/// assert_eq!((log.path()?, log.code()?), ("/", 404));
/// # Ok::<(), surp::Error>(())
/// ```
///
/// The method of a field named `into` or `try_into` takes the view by value, so that it is found
/// before the prelude's. Views are `Copy`: from a reference, write `(*view).into()`.
#[doc = include_str!("attributes.md")]
#[proc_macro_derive(View, attributes(surp))]
pub fn derive_view(input: TokenStream) -> TokenStream {
    expand(input, Derive::View)
}

fn expand(input: TokenStream, derive: Derive) -> TokenStream {
    let input = normalize::bracket_expressions(input.into()).into();
    let input = parse_macro_input!(input);
    let mut mistakes = Mistakes::default();
    let container = Container::new(&input, &mut mistakes);
    checks::check(&container, derive, &mut mistakes);
    let mut tokens = mistakes.into_compile_errors();
    tokens.extend(normalize::mark_generated(if tokens.is_empty() {
        generate::implementation(&container, derive)
    } else {
        generate::placeholder(&container, derive)
    }));
    tokens.into()
}

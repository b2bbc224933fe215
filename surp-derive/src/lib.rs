//! The derives of Surp's schema mode. Use them through the `surp` crate.
//!
//! Each runs in stages: `attributes` parses, `model` arranges, `checks` finds every mistake, and
//! one of the generators writes thin code that calls into `surp`.

mod attributes;
mod bounds;
mod checks;
mod generate;
mod mistakes;
mod model;
mod normalize;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use crate::mistakes::Mistakes;
use crate::model::Container;

/// Lets `surp::encode` write this type.
///
/// | Attribute | On | Meaning |
/// |---|---|---|
/// | `id = 3` | field, variant | Its id. Give one to all or to none; with none they count from 0, and may only be appended to. |
/// | `reserved(2, 5)` | type, variant | Ids that were removed and must not return. |
/// | `default`, `default = path` | field | The value when the field is not in the data. |
/// | `skip` | field | Not stored and without an id; reads as its default. |
/// | `other` | unit variant | Stands for every variant that this program does not know. |
/// | `transparent` | struct | Stored as its one field, so it can never gain another. |
/// | `packed` | struct | Fixed-width numbers, arrays of them and other packed structs, row by row. Its layout can never change. |
/// | `with = module` | field | Stored as `module::Stored`, through `module::to_stored(&T) -> Stored` and `module::from_stored(Stored) -> Result<T, impl Display>`. |
/// | `into = Type`, `try_from = Type` | type, field | Stored as `Type`. `into` clones the value first. |
/// | `serde` | field | Carried as a self-describing message, through its serde impls. |
/// | `bound = "T: Trait"` | type, field | Replaces the inferred bounds. Also `bound(encode = "..", decode = "..", view = "..")`, where the input's lifetime is `'de`. |
/// | `view = Name` | type | The name of the type that `View` makes. |
/// | `crate = path` | type | Where `surp` is, if it is renamed or re-exported. |
///
/// Attributes are written `#[surp(...)]`. Paths and types may be in quotes.
#[proc_macro_derive(Encode, attributes(surp))]
pub fn derive_encode(input: TokenStream) -> TokenStream {
    expand(parse_macro_input!(input), Derive::Encode)
}

/// Lets `surp::decode` read this type. It takes the attributes of [`Encode`].
#[proc_macro_derive(Decode, attributes(surp))]
pub fn derive_decode(input: TokenStream) -> TokenStream {
    expand(parse_macro_input!(input), Derive::Decode)
}

/// Lets `surp::view` and `surp::edit` reach this type's fields. It needs [`Encode`] and
/// [`Decode`] beside it.
///
/// For a struct `Log` it makes `LogView`, with a method for each stored field; a tuple's are `_0`,
/// `_1` and so on. For an enum `Shape` with fields it makes an enum `ShapeView`, whose variant
/// `Circle` holds a `ShapeViewCircle` with such methods.
#[proc_macro_derive(View, attributes(surp))]
pub fn derive_view(input: TokenStream) -> TokenStream {
    expand(parse_macro_input!(input), Derive::View)
}

#[derive(Clone, Copy, PartialEq)]
enum Derive {
    Encode,
    Decode,
    View,
}

fn expand(input: DeriveInput, derive: Derive) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let container = Container::new(&input, &mut mistakes);
    checks::check(&container, derive, &mut mistakes);
    let mut tokens = mistakes.into_compile_errors();
    tokens.extend(if tokens.is_empty() {
        generate::implementation(&container, derive)
    } else {
        generate::placeholder(&container, derive)
    });
    tokens.into()
}

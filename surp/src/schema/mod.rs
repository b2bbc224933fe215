//! Describes what a type stores in schema mode, to catch a breaking change or to read a message
//! without its type.
//!
//! ```
//! use surp::Schema;
//!
//! #[derive(surp::Encode)]
//! struct User {
//!     name: String,
//!     age: u16,
//! }
//!
//! let released: Schema = "root User; struct User { name: String }".parse()?;
//! let comparison = released.compare(&Schema::of::<User>());
//!
//! // Stored users have no age, and the field has no default.
//! assert!(comparison.is_breaking());
//! assert_eq!(comparison.changes()[0].path(), "User.age");
//! # Ok::<(), surp::Error>(())
//! ```
//!
//! A program can also walk a schema, from its [`root`](Schema::root):
//!
//! ```
//! use surp::schema::{Kind, Missing, Schema};
//!
//! let schema: Schema = "root Event; enum Event { Quit @3, Login @7 { user: Option<String> } }".parse()?;
//! assert_eq!(schema.root().name(), Some("Event"));
//!
//! let Kind::Enum(variants) = schema.root().kind()? else { panic!() };
//! assert!(variants.iter().map(|it| (it.id(), it.name())).eq([(3, "Quit"), (7, "Login")]));
//!
//! let user = variants.get(7).and_then(|login| login.fields().get(0)).unwrap();
//! assert_eq!((user.name(), user.when_missing()), ("user", Missing::None));
//! assert!(matches!(user.ty().kind()?, Kind::Option(_)));
//! # Ok::<(), surp::Error>(())
//! ```

mod canonical;
mod checks;
mod compare;
#[cfg(feature = "file")]
mod file_check;
mod known;
pub(crate) mod model;
mod of_type;
mod rename;
mod text;
mod types;

pub use self::compare::{Change, Comparison, Verdict};
pub use self::known::Known;
pub use self::model::Schema;
pub use self::rename::Renamer;
pub use self::types::{Field, Fields, Kind, Missing, Type, Variant, Variants};

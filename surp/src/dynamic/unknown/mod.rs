//! Fields and variants that a type does not know, kept so that it can write them back.

mod read;
mod write;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::Deref;

pub use self::read::{KeptVariants, UnknownRows, unknown_variant};
use crate::Options;
use crate::columns::{Tag, Writer};

/// What a newer program stored and this one does not know, kept to be written back.
///
/// Without it, an old program that loads, changes and saves a record drops what a newer one added.
/// Give a struct or a variant a field `#[surp(unknown)] rest: Unknown` to keep its unknown fields,
/// and an enum a variant `#[surp(other)] Other(Unknown)` to keep its unknown variants.
///
/// ```
/// #[derive(surp::Encode, surp::Decode)]
/// struct Old {
///     gold: u32,
///     #[surp(unknown)]
///     rest: surp::Unknown,
/// }
///
/// #[derive(surp::Encode, surp::Decode)]
/// struct New {
///     gold: u32,
///     pet: Option<String>,
/// }
///
/// let mut player: Old = surp::decode(&surp::encode(&New { gold: 5, pet: Some("fox".into()) })?)?;
/// player.gold += 1;
///
/// let player: New = surp::decode(&surp::encode(&player)?)?;
/// assert_eq!((player.gold, player.pet.as_deref()), (6, Some("fox")));
/// # Ok::<(), surp::Error>(())
/// ```
///
/// It is two words wide, and allocates nothing while empty. Otherwise it shares a copy of the
/// unknown columns with up to 255 neighbours, which lives as long as any of them. Two are equal if
/// they hold the same values. Their order is by a variant's id, and otherwise has no meaning. The
/// columns are checked only when they are written back.
///
/// A list whose items have different unknown fields, or some none, is written item by item, which
/// is larger and slower than columns. Encoding finds that out as it goes, so it may then run a
/// field's conversion twice.
///
/// It is not in the type's schema, and needs a target with atomic pointers.
#[derive(Clone, Default)]
pub struct Unknown(Option<KeptRow>);

/// One row of some unknown columns.
#[derive(Clone)]
struct KeptRow {
    columns: Arc<Kept>,
    row: u8,
}

impl Deref for KeptRow {
    type Target = Kept;

    #[inline]
    fn deref(&self) -> &Kept {
        &self.columns
    }
}

/// The unknown columns of up to a block of rows.
struct Kept {
    /// An unknown variant, of which `record` is the payload.
    variant: Option<Tag>,
    ids: Vec<u32>,
    /// A column of records.
    record: Vec<u8>,
    rows: usize,
    /// The padding of the block that the rows were in. The type that wrote them may need it.
    padding: usize,
}

/// A message of one row, or else the damaged column and the row in it.
type Canonical<'a> = core::result::Result<Vec<u8>, (&'a [u8], u8)>;

impl Unknown {
    /// One that holds nothing.
    #[inline]
    pub const fn new() -> Self {
        Self(None)
    }

    /// Whether everything was known.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// `None` if nothing is kept, and else the id if a variant is.
    #[inline]
    fn kind(&self) -> Option<Option<u32>> {
        self.0.as_ref().map(|kept| kept.variant.map(|tag| tag.id))
    }

    /// The fields in a form that does not depend on their neighbours, unless they are damaged.
    #[inline]
    fn canonical(&self) -> Option<Canonical<'_>> {
        let kept = self.0.as_ref()?;
        let mut writer = Writer::new(Vec::new(), &Options::new().max_depth(usize::MAX));
        writer.is_canonical = true;
        let message =
            writer.message(|writer| write::regather(&[kept], writer)).map(|()| writer.out);
        Some(message.map_err(|_| (&kept.record[..], kept.row)))
    }
}

impl PartialEq for Unknown {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Unknown {}

impl PartialOrd for Unknown {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Unknown {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.kind().cmp(&other.kind()).then_with(|| self.canonical().cmp(&other.canonical()))
    }
}

impl Hash for Unknown {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.kind(), self.canonical()).hash(state);
    }
}

impl fmt::Debug for Unknown {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tuple = f.debug_tuple("Unknown");
        if let Some(variant) = self.kind() {
            variant.iter().for_each(|id| _ = tuple.field(id));
            #[cfg(feature = "schema")]
            if let Some(Ok(message)) = self.canonical()
                && let Ok(fields) = crate::decode::<crate::Value>(&message)
            {
                return tuple.field(&format_args!("{fields}")).finish();
            }
            return tuple.finish_non_exhaustive();
        }
        tuple.finish()
    }
}

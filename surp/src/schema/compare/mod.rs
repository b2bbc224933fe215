//! Lists what changed between two schemas, and what each change does to stored data.

mod members;
mod report;
mod types;
mod walk;

use alloc::string::String;
use alloc::vec::Vec;

pub use self::report::{Change, Comparison, Verdict};
use self::walk::{Misreading, Walk};
use super::model::Schema;

impl Schema {
    /// Lists the changes from this schema to `new`.
    ///
    /// ```
    /// use surp::Schema;
    /// use surp::schema::Verdict;
    ///
    /// let comparison = Schema::of::<u16>().compare(&Schema::of::<u32>());
    /// let change = &comparison.changes()[0];
    ///
    /// assert_eq!(change.description(), "changed from u16 to u32");
    /// assert_eq!(change.new_reading_old(), Verdict::Safe);
    /// assert_eq!(change.old_reading_new(), Verdict::Lossy);
    /// assert!(!comparison.is_breaking());
    /// ```
    #[inline]
    pub fn compare(&self, new: &Self) -> Comparison {
        Comparison {
            changes: if self == new { Vec::new() } else { Walk::new(self, new).run().changes },
        }
    }

    /// Describes a change that would make `used` misread this schema's data: a named field or
    /// variant that has another id, or a built-in type in the place of another with the same stored
    /// form, such as `RangeInclusive` for `Range`. Either schema may be the newer.
    ///
    /// A file checks this for a Rust type. Check it yourself before you read a file's blocks with
    /// a schema other than their own.
    ///
    /// ```
    /// let stored: surp::Schema = "root Pay; struct Pay { from: u8, to: u8 }".parse()?;
    /// let used = "root Pay; struct Pay { to: u8, from: u8 }".parse()?;
    ///
    /// assert!(stored.moved_id(&used).is_some());
    /// assert_eq!(stored.moved_id(&stored), None);
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn moved_id(&self, used: &Self) -> Option<String> {
        self.misreading_by(used).map(|(Misreading::Moved(it) | Misreading::OtherMeaning(it))| it)
    }

    #[inline]
    #[cfg(feature = "file")]
    pub(crate) fn check_ids(&self, used: &Self) -> crate::Result<()> {
        use crate::{Error, ErrorKind};

        let (kind, change, remedy) = match self.misreading_by(used) {
            None => return Ok(()),
            Some(Misreading::Moved(change)) => {
                (ErrorKind::MovedId, change, "give it its old id with `#[surp(id = ...)]`")
            }
            Some(Misreading::OtherMeaning(change)) => {
                (ErrorKind::TypeMismatch, change, "read the old type and convert it")
            }
        };
        let message = format_args!(
            "{change} since the file was written; {remedy}, or go by ids alone with \
             `Config::check_ids(false)`"
        );
        Err(Error::new(kind, message))
    }

    #[inline]
    fn misreading_by(&self, used: &Self) -> Option<Misreading> {
        let mut walk = Walk::new(self, used);
        walk.is_either_order = true;
        walk.run().first_misreading
    }
}

impl Walk<'_> {
    #[inline]
    fn run(mut self) -> Self {
        while let Some(pair) = self.next_pair() {
            self.compare(pair);
        }
        self
    }
}

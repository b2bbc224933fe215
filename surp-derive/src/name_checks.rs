//! The byte that a message carries for each name of a type without ids. `docs/format.md` specifies
//! it, and `surp` has the same rule for schemas.

use syn::Member;

use crate::model::{Field, Record, Variant};

/// A member's check differs from those of this many members before it.
const WINDOW: usize = 127;

impl Record {
    /// Empty if the fields have ids, or no names.
    pub(crate) fn name_checks(&self) -> Vec<u8> {
        let is_named = |field: &Field| matches!(field.member, Member::Named(_));
        if self.has_ids() || !self.stored.iter().all(is_named) {
            return Vec::new();
        }
        checks_of(self.stored.iter().map(Field::name))
    }
}

/// Empty if the variants have ids.
pub(crate) fn variant_checks(variants: &[Variant]) -> Vec<u8> {
    if variants.iter().any(|variant| variant.attributes.id.is_some()) {
        return Vec::new();
    }
    checks_of(variants.iter().map(Variant::name))
}

fn checks_of(names: impl Iterator<Item = String>) -> Vec<u8> {
    let mut checks = Vec::new();
    for name in names {
        let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        let [a, b, c, d] = name.bytes().fold(0x811C_9DC5, step).to_le_bytes();
        let mut check = a ^ b ^ c ^ d;
        while checks[checks.len().saturating_sub(WINDOW)..].contains(&check) {
            check = check.wrapping_add(1);
        }
        checks.push(check);
    }
    checks
}

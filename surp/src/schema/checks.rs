//! Works out the checks of names, which `docs/format.md` specifies. The derive has the same rule.

use alloc::vec::Vec;

use super::model::{Body, Definition, Members};
use crate::columns::CHECK_WINDOW;

/// The enums that Surp itself implements. A schema shows them without ids, but they never change
/// and so have no checks.
const BUILT_IN_ENUMS: [(&str, &[&str]); 5] = [
    ("Result", &["Ok", "Err"]),
    ("Bound", &["Unbounded", "Included", "Excluded"]),
    ("IpAddr", &["V4", "V6"]),
    ("SocketAddr", &["V4", "V6"]),
    ("OsString", &["Unix", "Windows"]),
];

impl Definition {
    #[inline]
    pub(super) fn compute_checks(&mut self) {
        match &mut self.body {
            Body::Struct(fields) => fields.compute_checks(),
            Body::Enum(variants) => {
                let names = || variants.items.iter().map(|variant| &*variant.name);
                let is_this = |(name, own): &(&str, &[&str])| {
                    *name == self.name && names().eq(own.iter().copied())
                };
                if !BUILT_IN_ENUMS.iter().any(is_this) {
                    variants.compute_checks();
                }
                variants.items.iter_mut().for_each(|it| it.content.fields.compute_checks());
            }
            Body::Packed(_) | Body::Transparent(_) | Body::Checked(_) => {}
        }
    }
}

impl<T> Members<T> {
    fn compute_checks(&mut self) {
        let goes_by_ids = self.has_ids || self.items.iter().any(|member| member.is_positional());
        let names = self.items.iter().map(|member| &*member.name);
        self.checks = if goes_by_ids { Vec::new() } else { checks_of(names) };
    }
}

fn checks_of<'a>(names: impl Iterator<Item = &'a str>) -> Vec<u8> {
    let (mut checks, mut is_taken) = (Vec::<u8>::new(), [false; 256]);
    for name in names {
        let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        let [a, b, c, d] = name.bytes().fold(0x811C_9DC5, step).to_le_bytes();
        let mut check = a ^ b ^ c ^ d;
        while is_taken[usize::from(check)] {
            check = check.wrapping_add(1);
        }
        is_taken[usize::from(check)] = true;
        checks.push(check);
        if let Some(oldest) = checks.len().checked_sub(CHECK_WINDOW + 1) {
            is_taken[usize::from(checks[oldest])] = false;
        }
    }
    checks
}

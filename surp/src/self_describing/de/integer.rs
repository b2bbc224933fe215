//! Gives a visitor an integer as the type it asked for.
//!
//! Many hand-written visitors have only the method that matches their hint. Which method is called
//! must therefore not depend on how the integer happens to be stored, or where.

use serde_core::de::{Expected, Visitor};

use super::decoder::{Decoder, Token};
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) enum Hint {
    U64,
    I64,
    U128,
    I128,
}

impl Hint {
    /// Visits `value`. One that does not fit is left to the visitor if 64 bits can express it.
    pub(super) fn visit<'de, V: Visitor<'de>>(self, value: i128, visitor: V) -> Result<V::Value> {
        match (self, u64::try_from(value), i64::try_from(value)) {
            (Self::I128, ..) => visitor.visit_i128(value),
            (Self::U128, ..) if value >= 0 => visitor.visit_u128(value.cast_unsigned()),
            (Self::I64, _, Ok(value)) | (_, Err(_), Ok(value)) => visitor.visit_i64(value),
            (_, Ok(value), _) => visitor.visit_u64(value),
            _ => Err(Error::out_of_range(value, &visitor as &dyn Expected)),
        }
    }
}

impl<'de> Decoder<'de> {
    #[cold]
    #[inline(never)]
    pub(super) fn visit_integer<V: Visitor<'de>>(
        &mut self,
        hint: Hint,
        visitor: V,
    ) -> Result<V::Value> {
        let start = self.input.pos;
        let value = match self.token()? {
            Token::U64(value) => value.into(),
            Token::I64(value) => value.into(),
            Token::I128(value) => value,
            Token::U128(value) => match (hint, i128::try_from(value)) {
                (Hint::U128, _) => return visitor.visit_u128(value),
                (_, Ok(value)) => value,
                _ => return Err(Error::out_of_range(value, &visitor as &dyn Expected)),
            },
            _ => {
                self.input.pos = start;
                return self.visit_unhinted(visitor);
            }
        };
        hint.visit(value, visitor)
    }
}

//! Other crates' types, each behind the feature of that name. Strings, collections and times are
//! with their standard twins.

#[cfg(feature = "uuid")]
stored_as!(uuid::Uuid, "Uuid", [u8; 16], |uuid| uuid.into_bytes(), |bytes| Some(Self::from_bytes(
    bytes
)));

#[cfg(feature = "bytes")]
mod byte_buffers {
    use alloc::vec::Vec;

    use bytes::{Bytes, BytesMut};

    encode_as!([] Bytes, &[u8], <[u8]>::column_layout(), |bytes| &bytes[..]);
    encode_as!([] BytesMut, &[u8], <[u8]>::column_layout(), |bytes| &bytes[..]);
    decode_from!([] Bytes, Vec<u8>, |bytes, _| Ok(bytes.into()));
    decode_from!([] BytesMut, Vec<u8>, |bytes, _| Ok(Bytes::from(bytes).into()));
}

#[cfg(feature = "rust_decimal")]
mod decimals {
    use rust_decimal::Decimal;

    use crate::Result;
    use crate::typed::convert::refused;
    use crate::typed::describe::Layout;

    /// `rescale` can give a scale that the constructors refuse.
    #[inline]
    fn split(decimal: &Decimal) -> Result<(i128, u8)> {
        match decimal.scale() {
            scale @ ..=28 => Ok((decimal.mantissa(), scale as u8)),
            scale => Err(refused(format_args!("a Decimal's scale is at most 28, not {scale}"))),
        }
    }

    encode_by! {
        mapped [] Decimal, (i128, u8), Layout::Checked("Decimal", <(i128, u8)>::column_layout),
        |decimal, _| split(decimal)
    }
    decode_from!([] Decimal as "Decimal", (i128, u8), |(mantissa, scale), _| {
        Self::try_from_i128_with_scale(mantissa, scale.into())
            .map_err(|_| refused("the stored value is not a valid Decimal"))
    });
}

#[cfg(feature = "url")]
mod urls {
    use url::Url;

    use crate::Result;
    use crate::typed::convert::refused;
    use crate::typed::describe::Layout;

    /// The setters of `Url` can make text that parses as another URL, or not at all.
    #[inline]
    fn text_of(url: &Url) -> Result<&str> {
        match Url::parse(url.as_str()) {
            Ok(read) if read == *url => Ok(url.as_str()),
            Ok(_) => Err(refused("the text of this URL would read back as another URL")),
            Err(error) => Err(refused(format_args!("this URL would not read back: {error}"))),
        }
    }

    encode_by!(mapped [] Url, &str, Layout::Checked("Url", str::column_layout), |url, _| text_of(url));
    decode_from!([] Url, &'de str, |text, _| Url::parse(text).map_err(refused));
}

/// JSON has no fixed shape, so it is stored as a `#[surp(serde)]` field is.
#[cfg(feature = "serde_json")]
mod json {
    use alloc::string::String;

    use serde_core::Deserialize;
    use serde_json::{Map, Number, Value};

    use crate::Result;
    use crate::typed::convert::refused;
    use crate::typed::describe::Layout;
    use crate::typed::embedded::{Message, MessageRef};

    /// Some features of serde_json read an object as another value if its first key is one of theirs.
    #[inline]
    fn check_object(object: &Map<String, Value>) -> Result<()> {
        if let Some(key) = object.keys().next().filter(|key| key.starts_with("$serde_json::"))
            && !Value::deserialize(object).is_ok_and(|read| read.as_object() == Some(object))
        {
            return Err(refused(format_args!("serde_json cannot read back the key {key:?}")));
        }
        object.values().try_for_each(check_value)
    }

    #[inline]
    fn check_value(value: &Value) -> Result<()> {
        match value {
            Value::Object(object) => check_object(object),
            Value::Array(items) => items.iter().try_for_each(check_value),
            _ => Ok(()),
        }
    }

    macro_rules! embedded {
        ($($type:ty: $check:expr),*) => {$(
            // Writing comes first, because it limits the depth to which the check recurses.
            encode_by!(mapped [] $type, Message, Layout::Embedded, |value, writer| {
                Message::new(value, writer).and_then(|message| $check(value).map(|()| message))
            });
            decode_from!([] $type, MessageRef<'de>, MessageRef::parse);
        )*};
    }

    embedded!(Value: check_value, Number: |_| Ok(()), Map<String, Value>: check_object);
}

#[cfg(feature = "ordered-float")]
mod ordered_floats {
    use ordered_float::{NotNan, OrderedFloat};

    use crate::typed::convert::refused;

    newtype!(OrderedFloat);

    macro_rules! not_nan {
        ($($float:ty),*) => {$(
            encode_inner! {
                [] NotNan<$float>, $float, Layout::Checked("NotNan", <$float>::column_layout),
                |float| float
            }
            decode_from!([] NotNan<$float>, $float, |float, _| Self::new(float).map_err(refused));
        )*};
    }

    not_nan!(f32, f64);
}

#[cfg(feature = "half")]
mod half_floats {
    use half::slice::HalfFloatSliceExt;

    macro_rules! as_bits {
        ($($type:ident),*) => {$(
            encode_inner! {
                [] half::$type, u16, Layout::Checked(stringify!($type), u16::column_layout),
                |float| &core::slice::from_ref(float).reinterpret_cast()[0], <[half::$type]>::reinterpret_cast
            }
            decode_inner!([] half::$type, u16, half::$type::from_bits, unwrap: half::$type::to_bits);
        )*};
    }

    as_bits!(f16, bf16);
}

#[cfg(feature = "glam")]
mod vectors {
    use glam::*;

    macro_rules! as_arrays {
        ($from:ident: $($type:ty = $array:ty),*) => {$(
            encode_inner!([] $type, $array, <$array>::column_layout(), |value| value.as_ref());
            decode_inner!([] $type, $array, |array| as_arrays!(@ $from array));
        )*};
        (@ from_array $array:ident) => { Self::from_array($array) };
        (@ from_cols_array $array:ident) => { Self::from_cols_array(&$array) };
    }

    as_arrays! { from_array:
        Vec2 = [f32; 2], Vec3 = [f32; 3], Vec3A = [f32; 3], Vec4 = [f32; 4], Quat = [f32; 4],
        DVec2 = [f64; 2], DVec3 = [f64; 3], DVec4 = [f64; 4], DQuat = [f64; 4],
        IVec2 = [i32; 2], IVec3 = [i32; 3], IVec4 = [i32; 4],
        UVec2 = [u32; 2], UVec3 = [u32; 3], UVec4 = [u32; 4],
        I8Vec2 = [i8; 2], I8Vec3 = [i8; 3], I8Vec4 = [i8; 4],
        U8Vec2 = [u8; 2], U8Vec3 = [u8; 3], U8Vec4 = [u8; 4],
        I16Vec2 = [i16; 2], I16Vec3 = [i16; 3], I16Vec4 = [i16; 4],
        U16Vec2 = [u16; 2], U16Vec3 = [u16; 3], U16Vec4 = [u16; 4],
        I64Vec2 = [i64; 2], I64Vec3 = [i64; 3], I64Vec4 = [i64; 4],
        U64Vec2 = [u64; 2], U64Vec3 = [u64; 3], U64Vec4 = [u64; 4],
        ISizeVec2 = [isize; 2], ISizeVec3 = [isize; 3], ISizeVec4 = [isize; 4],
        USizeVec2 = [usize; 2], USizeVec3 = [usize; 3], USizeVec4 = [usize; 4]
    }
    as_arrays! { from_cols_array:
        Mat2 = [f32; 4], Mat3 = [f32; 9], Mat4 = [f32; 16],
        DMat2 = [f64; 4], DMat3 = [f64; 9], DMat4 = [f64; 16]
    }

    /// For the types whose numbers may have padding between them.
    macro_rules! as_copied_arrays {
        ($($type:ty = $array:ty),*) => {$(
            encode_as!([] $type, $array, <$array>::column_layout(), |value| value.to_cols_array());
            decode_inner!([] $type, $array, |array| Self::from_cols_array(&array));
        )*};
    }

    as_copied_arrays! {
        Mat3A = [f32; 9], Affine2 = [f32; 6], Affine3 = [f32; 12], Affine3A = [f32; 12],
        DAffine2 = [f64; 6], DAffine3 = [f64; 12]
    }

    macro_rules! masks {
        ($($type:ty = $array:ty),*) => {$(
            encode_as!([] $type, $array, <$array>::column_layout(), |mask| (*mask).into());
            decode_inner!([] $type, $array, Self::from_array);
        )*};
    }

    masks! {
        BVec2 = [bool; 2], BVec3 = [bool; 3], BVec4 = [bool; 4], BVec3A = [bool; 3], BVec4A = [bool; 4]
    }
}

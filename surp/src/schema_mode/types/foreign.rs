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
    view_whole!([] Bytes);
    view_whole!([] BytesMut);
}

#[cfg(feature = "rust_decimal")]
stored_as!(
    rust_decimal::Decimal,
    "Decimal",
    (i128, u8),
    |decimal| (decimal.mantissa(), decimal.scale() as u8),
    |(mantissa, scale)| Self::try_from_i128_with_scale(mantissa, scale.into()).ok()
);

#[cfg(feature = "url")]
mod urls {
    use url::Url;

    use crate::schema_mode::typed::convert::refused;

    encode_inner!([] Url, str, Layout::Checked("Url", str::column_layout), |url| url.as_str());
    decode_from!([] Url, &'de str, |text, _| Url::parse(text).map_err(refused));
    view_whole!([] Url);
}

/// JSON has no fixed shape, so it is stored as a `#[surp(serde)]` field is.
#[cfg(feature = "serde_json")]
mod json {
    use alloc::string::String;

    use serde_json::{Map, Number, Value};

    use crate::schema_mode::typed::describe::Layout;
    use crate::schema_mode::typed::embedded::{Message, MessageRef};

    macro_rules! embedded {
        ($($type:ty),*) => {$(
            encode_by!(mapped [] $type, Message, Layout::Embedded, Message::new);
            decode_from!([] $type, MessageRef<'de>, MessageRef::parse);
            view_whole!([] $type);
        )*};
    }

    embedded!(Value, Number, Map<String, Value>);
}

#[cfg(feature = "ordered-float")]
mod ordered_floats {
    use ordered_float::{NotNan, OrderedFloat};

    use crate::schema_mode::typed::convert::refused;
    use crate::wire::raw::peel;

    newtype!(OrderedFloat);

    macro_rules! not_nan {
        ($($float:ty),*) => {$(
            encode_inner! {
                [] NotNan<$float>, $float, Layout::Checked("NotNan", <$float>::column_layout),
                |float| float, peel
            }
            decode_from!([] NotNan<$float>, $float, |float, _| Self::new(float).map_err(refused));
            view_whole!([] NotNan<$float>);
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
                |float| &core::slice::from_ref(float).reinterpret_cast()[0], <[Self]>::reinterpret_cast
            }
            decode_inner!([] half::$type, u16, Self::from_bits, unwrap: Self::to_bits);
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
        UVec2 = [u32; 2], UVec3 = [u32; 3], UVec4 = [u32; 4]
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
}

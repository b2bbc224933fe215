//! The types behind features.

#[allow(unused_imports, reason = "each test needs a feature")]
use {
    crate::support::{refuses, stored_as, unwritable},
    surp::ErrorKind::{InvalidLength, InvalidValue},
};

#[cfg(all(feature = "compact_str", feature = "smol_str", feature = "arrayvec"))]
#[test]
fn small_strings_are_text() {
    use arrayvec::ArrayString;

    let texts = ["", "é", "too long to be kept in the string itself"];
    stored_as(&texts.map(compact_str::CompactString::new), &texts);
    stored_as(&texts.map(smol_str::SmolStr::new), &texts);
    stored_as(&texts.map(|text| ArrayString::<40>::from(text).unwrap()), &texts);
    refuses::<ArrayString<40>, &str>("", &"a".repeat(41), InvalidLength);
    let bytes = surp::encode("é").unwrap();
    assert_eq!(surp::view::<smol_str::SmolStr>(&bytes).unwrap(), "é");
}

#[cfg(all(feature = "smallvec", feature = "arrayvec"))]
#[test]
fn small_vectors_are_lists() {
    use arrayvec::ArrayVec;
    use smallvec::SmallVec;

    let lists = [vec![], vec![1u8, 2], vec![3, 4, 5]];
    stored_as(&lists.clone().map(SmallVec::<[u8; 2]>::from_vec), &lists);
    stored_as(&lists.clone().map(ArrayVec::<u8, 3>::from_iter), &lists);
    refuses::<ArrayVec<u8, 3>, Vec<u8>>(vec![1], vec![1; 4], InvalidLength);
    assert!(surp::view::<ArrayVec<u8, 3>>(&surp::encode(&[1u8; 4]).unwrap()).is_err());

    let texts = [vec![], vec!["a".to_owned()], vec!["b".into(), "c".into()]];
    stored_as(&texts.clone().map(SmallVec::<[String; 1]>::from_vec), &texts);
}

#[cfg(feature = "hashbrown")]
#[test]
fn hashbrown_has_maps_and_sets() {
    stored_as(&[hashbrown::HashMap::<u8, u8>::from([(1, 2)])], &[vec![(1u8, 2u8)]]);
    refuses::<hashbrown::HashSet<u8>, Vec<u8>>(vec![1], vec![1, 1], surp::ErrorKind::DuplicateKey);
}

#[cfg(feature = "rust_decimal")]
#[test]
fn a_decimal_keeps_its_scale() {
    use rust_decimal::Decimal;

    stored_as(&[Decimal::new(-150, 2), Decimal::MAX], &[(-150i128, 2u8), ((1 << 96) - 1, 0)]);
    for bad in [(1 << 96, 0), (i128::MIN, 0), (1, 29)] {
        refuses::<Decimal, (i128, u8)>((1, 0), bad, InvalidValue);
    }
    let mut too_fine = Decimal::new(3, 20);
    too_fine.rescale(29);
    unwritable(Decimal::new(1, 28), too_fine);
}

#[cfg(feature = "url")]
#[test]
fn a_url_is_checked_text() {
    let text = "https://example.com/a?b#c";
    stored_as(&[url::Url::parse(text).unwrap()], &[text]);
    refuses::<url::Url, _>(text, "no scheme", InvalidValue);
}

#[cfg(feature = "url")]
#[test]
fn an_edited_url_reads_back_or_is_not_written() {
    let edits: [fn(&mut url::Url); 4] = [
        |url| url.set_path("//b"),
        |url| url.set_path("a "),
        |url| _ = url.set_host(None),
        |url| _ = url.set_scheme("file"),
    ];
    let mut refused = 0;
    for text in ["https://localhost/a", "demo://host//a", "demo:/a", "data:a", "file:///c:/a"] {
        for edit in edits {
            let mut url = url::Url::parse(text).unwrap();
            edit(&mut url);
            match surp::encode(&url) {
                Ok(bytes) => assert_eq!(surp::decode::<url::Url>(&bytes).unwrap(), url),
                Err(_) => refused += 1,
            }
        }
    }
    assert!((1..10).contains(&refused), "{refused} were refused");
}

#[cfg(feature = "ordered-float")]
#[test]
fn ordered_floats_are_floats() {
    use ordered_float::{NotNan, OrderedFloat};

    stored_as(&[OrderedFloat(1.5f32), OrderedFloat(f32::NAN)], &[1.5, f32::NAN]);
    stored_as(&[vec![NotNan::new(1.5f32).unwrap(); 3]], &[vec![1.5f32; 3]]);
    refuses::<NotNan<f32>, _>(1.5, f32::NAN, InvalidValue);
}

#[cfg(feature = "half")]
#[test]
fn half_floats_are_their_bits() {
    stored_as(&[vec![half::f16::ONE, half::f16::NEG_ZERO]], &[vec![0x3c00u16, 0x8000]]);
    stored_as(&[half::bf16::ONE], &[0x3f80u16]);
}

#[cfg(feature = "glam")]
#[test]
fn vectors_and_matrices_are_arrays() {
    use glam::{Affine2, Mat2, Vec2, Vec3A};

    stored_as(&[Vec3A::new(1.0, 2.0, 3.0), Vec3A::Y], &[[1f32, 2.0, 3.0], [0.0, 1.0, 0.0]]);
    let matrix = Mat2::from_cols(Vec2::new(1.0, 2.0), Vec2::new(3.0, 4.0));
    stored_as(&[matrix], &[[1f32, 2.0, 3.0, 4.0]]);
    let affine = Affine2::from_mat2_translation(matrix, Vec2::new(5.0, 6.0));
    stored_as(&[affine], &[[1f32, 2.0, 3.0, 4.0, 5.0, 6.0]]);
}

#[cfg(feature = "glam")]
#[test]
fn vectors_of_every_integer_and_masks_are_arrays() {
    use glam::*;

    macro_rules! check {
        ($($type:ident = $array:expr),*) => {$(
            stored_as(&[$type::from_array($array), $type::default()], &[$array, Default::default()]);
            stored_as(&[vec![$type::from_array($array); 9]], &[vec![$array; 9]]);
        )*};
    }
    check! {
        I8Vec2 = [i8::MIN, 1], U8Vec4 = [u8::MAX, 1, 2, 3], I16Vec3 = [i16::MIN, 1, 2],
        U16Vec2 = [u16::MAX, 1], I64Vec3 = [i64::MIN, 1, 2], U64Vec4 = [u64::MAX, 1, 2, 3],
        ISizeVec2 = [isize::MIN, 1], USizeVec3 = [usize::MAX, 1, 2], BVec2 = [true, false],
        BVec3A = [false, true, true], BVec4A = [true, false, false, true]
    }
}

#[cfg(feature = "serde_json")]
#[test]
fn json_is_a_serde_field() {
    use serde_json::json;

    let values = [json!(null), json!({"a": [1, -2, 0.5, u64::MAX, "b", true, {}]})];
    stored_as(&values, &values.each_ref().map(surp::view::Serde));
    // The tests turn on serde_json's `raw_value`, which gives this key a meaning.
    let nested = |key: &str| json!({"a": [{key: "1"}]});
    unwritable(nested("$serde_json::other"), nested("$serde_json::private::RawValue"));
}

#[cfg(feature = "bitflags")]
#[test]
fn flags_are_their_bits_even_unnamed_ones() {
    bitflags::bitflags! {
        #[derive(surp::Encode, surp::Decode, surp::View)]
        #[surp(as = surp::FlagBits)]
        pub struct Access: u8 {
            const READ = 1;
        }
    }
    stored_as(&[Access::READ, Access::from_bits_retain(0x81)], &[1u8, 0x81]);
}

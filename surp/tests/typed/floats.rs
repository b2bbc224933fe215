//! Records of floats alone, whose blocks are transposed whole.

use std::collections::VecDeque;
use std::fmt::Debug;

use surp::{Decode, DecodeOwned, Encode};

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct Point<F> {
    x: F,
    y: F,
    z: F,
}

/// Its columns are in another order than its memory.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct Reordered {
    #[surp(id = 2)]
    z: f32,
    #[surp(id = 0)]
    x: f32,
    #[surp(id = 1)]
    y: f32,
}

fn point<F: From<u16>>(n: u16) -> Point<F> {
    Point { x: n.into(), y: (n + 1000).into(), z: (n + 2000).into() }
}

/// A deque is not a slice, so it is staged row by row, and shows what the bytes must be.
fn assert_like_a_deque<T: Encode + DecodeOwned + Clone + PartialEq + Debug>(
    row: impl Fn(u16) -> T,
) {
    let mut reused = Vec::<T>::new();
    for len in [40, 63, 64, 255, 256, 257, 600, 33] {
        let rows = Vec::from_iter((0..len).map(&row));
        let message = surp::encode(&rows).unwrap();
        assert_eq!(message, surp::encode(&VecDeque::from(rows.clone())).unwrap());
        assert_eq!(surp::decode::<Vec<T>>(&message).unwrap(), rows);
        surp::decode_into(&message, &mut reused).unwrap();
        assert_eq!(reused, rows);
    }
}

#[test]
fn any_width_and_nesting_has_the_bytes_of_the_general_way() {
    assert_like_a_deque(|n| (f32::from(n),));
    assert_like_a_deque(point::<f32>);
    assert_like_a_deque(point::<f64>);
    assert_like_a_deque(|n| (point::<f32>(n), f32::from(n), point::<f32>(2 * n)));
    assert_like_a_deque(|n| Point { x: point::<f64>(n), y: point(2 * n), z: point(3 * n) });
    assert_like_a_deque(|n| (point::<f32>(n), point::<f64>(n)));
    assert_like_a_deque(|n| Reordered { z: n.into(), x: 0.5, y: -f32::from(n) });
}

#[test]
fn columns_go_to_their_fields_by_id_and_may_widen() {
    let message = surp::encode(&Vec::from_iter((0..300).map(point::<f32>))).unwrap();
    let reordered = (0..300).map(point::<f32>).map(|Point { x, y, z }| Reordered { z, x, y });
    assert_eq!(surp::decode::<Vec<Reordered>>(&message).unwrap(), Vec::from_iter(reordered));
    assert_eq!(
        surp::decode::<Vec<Point<f64>>>(&message).unwrap(),
        Vec::from_iter((0..300).map(point))
    );
    let pairs = (0..300).map(point::<f32>).map(|it| (it.x, it.y));
    assert_eq!(surp::decode::<Vec<(f32, f32)>>(&message).unwrap(), Vec::from_iter(pairs));
}

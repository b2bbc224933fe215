//! Moves floats between records and columns, a tile at a time in registers.

use super::vector::prefetch;

/// Records of floats, and a column for each of their floats.
#[derive(Clone, Copy)]
pub(super) struct Matrix<'a> {
    pub(super) records: *mut u8,
    pub(super) rows: usize,
    /// In the order that the floats have in a record.
    pub(super) columns: &'a [*mut u8],
    /// About how far after each column the same column of the next block starts.
    pub(super) block_len: usize,
}

/// Copies floats of `WIDTH` bytes from the records to the columns, or the other way.
///
/// # Safety
///
/// `records` must be valid for `rows` records with a float for each column, and each column for
/// `rows` floats: one side for reads and the other for writes. Nothing needs alignment.
pub(super) unsafe fn transpose<const WIDTH: usize, const TO_COLUMNS: bool>(matrix: Matrix<'_>) {
    // SAFETY: the caller's promise, and the rows that are moved here are among its rows.
    unsafe {
        let done = vector::by_tiles::<WIDTH, TO_COLUMNS>(matrix);
        let stride = WIDTH * matrix.columns.len();
        for (place, column) in matrix.columns.iter().enumerate() {
            for row in done..matrix.rows {
                let in_record = matrix.records.add(row * stride + place * WIDTH);
                let in_column = column.add(row * WIDTH);
                let (from, to) =
                    if TO_COLUMNS { (in_record, in_column) } else { (in_column, in_record) };
                to.copy_from_nonoverlapping(from, WIDTH);
            }
        }
    }
}

/// Sixteen bytes of each of several records, which start at `records` and are `stride` apart, and
/// the columns of those floats. Only the first `live` of them belong to the records.
#[derive(Clone, Copy)]
struct Tile {
    records: *mut u8,
    stride: usize,
    columns: [*mut u8; 4],
    live: usize,
}

/// Gives `tile` as many tiles of `tile_rows` rows as lie within the matrix, and returns their rows.
///
/// A record of less than sixteen bytes is read and written with the start of the next one. Rows
/// are written in order, so that does no harm, but the last record cannot be in a tile.
#[inline(always)]
#[allow(dead_code, reason = "some processors have no vector code")]
fn for_each_tile<const WIDTH: usize>(
    matrix: Matrix<'_>,
    tile_rows: usize,
    tile: impl Fn(Tile),
) -> usize {
    /// So many rows of a wide record still fit the fastest cache.
    const BAND: usize = 64;
    let Matrix { records, columns, block_len, .. } = matrix;
    let (stride, live) = (WIDTH * columns.len(), columns.len().min(16 / WIDTH));
    let rows = matrix.rows.saturating_sub(usize::from(stride < 16)) / tile_rows * tile_rows;
    let mut next_records = records.wrapping_add(matrix.rows * stride);
    let mut next_columns = columns[0].wrapping_add(block_len);
    for band in (0..rows).step_by(BAND) {
        for first in (0..columns.len()).step_by(live) {
            // The last tile of a row overlaps the one before it.
            let first = first.min(columns.len() - live);
            let starts: [_; 4] = core::array::from_fn(|lane| columns[first + lane.min(live - 1)]);
            for row in (band..rows.min(band + BAND)).step_by(tile_rows) {
                // The processor foresees neither side, since a tile touches several places in each.
                for _ in 0..tile_rows.div_ceil(4) {
                    prefetch(next_records);
                    prefetch(next_columns);
                    (next_records, next_columns) =
                        (next_records.wrapping_add(64), next_columns.wrapping_add(64));
                }
                let records = records.wrapping_add(row * stride + first * WIDTH);
                tile(Tile {
                    records,
                    stride,
                    columns: starts.map(|start| start.wrapping_add(row * WIDTH)),
                    live,
                });
            }
        }
    }
    rows
}

#[cfg(all(target_arch = "x86_64", feature = "std"))]
mod vector {
    use core::arch::x86_64::*;
    use core::array::from_fn;

    use super::{Matrix, Tile, for_each_tile};
    use crate::wire::raw::vector::{Instructions, instructions};

    /// # Safety
    ///
    /// As for [`super::transpose`].
    pub(super) unsafe fn by_tiles<const WIDTH: usize, const TO_COLUMNS: bool>(
        matrix: Matrix<'_>,
    ) -> usize {
        if instructions() < Instructions::Avx2 {
            return 0;
        }
        // SAFETY: the processor has just been found to have AVX2.
        unsafe { with_avx2::<WIDTH, TO_COLUMNS>(matrix) }
    }

    /// Each half of a vector holds a record, and the upper halves hold the later rows.
    #[target_feature(enable = "avx2")]
    unsafe fn with_avx2<const WIDTH: usize, const TO_COLUMNS: bool>(matrix: Matrix<'_>) -> usize {
        let lanes = 16 / WIDTH;
        // SAFETY: a tile lies within the matrix, for which the caller has promised.
        for_each_tile::<WIDTH>(
            matrix,
            2 * lanes,
            |Tile { records, stride, columns, live }| unsafe {
                let record = |row: usize| records.add(row * stride).cast::<f32>();
                if TO_COLUMNS {
                    let rows = from_fn(|row| {
                        _mm256_loadu2_m128(record(lanes + row % lanes), record(row % lanes))
                    });
                    for (lane, column) in flip::<WIDTH>(rows).into_iter().enumerate().take(lanes) {
                        if lane < live {
                            _mm256_storeu_ps(columns[lane].cast(), column);
                        }
                    }
                } else {
                    let rows = flip::<WIDTH>(from_fn(|lane| {
                        _mm256_loadu_ps(columns[lane % lanes].cast())
                    }));
                    for (row, &both) in rows.iter().enumerate().take(lanes) {
                        _mm_storeu_ps(record(row), _mm256_castps256_ps128(both));
                    }
                    for (row, &both) in rows.iter().enumerate().take(lanes) {
                        _mm_storeu_ps(record(lanes + row), _mm256_extractf128_ps::<1>(both));
                    }
                }
            },
        )
    }

    /// Transposes a square of floats in each half of the vectors. Wide floats fill only two.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn flip<const WIDTH: usize>([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
        let low_pairs = |x, y| _mm256_shuffle_ps::<0b01_00_01_00>(x, y);
        let high_pairs = |x, y| _mm256_shuffle_ps::<0b11_10_11_10>(x, y);
        if WIDTH == 8 {
            return [low_pairs(a, b), high_pairs(a, b), c, d];
        }
        let (ab, cd) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
        let (high_ab, high_cd) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
        [
            low_pairs(ab, cd),
            high_pairs(ab, cd),
            low_pairs(high_ab, high_cd),
            high_pairs(high_ab, high_cd),
        ]
    }
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon", not(surp_portable)))]
mod vector {
    use core::arch::aarch64::*;
    use core::array::from_fn;

    use super::{Matrix, Tile, for_each_tile};

    /// # Safety
    ///
    /// As for [`super::transpose`].
    pub(super) unsafe fn by_tiles<const WIDTH: usize, const TO_COLUMNS: bool>(
        matrix: Matrix<'_>,
    ) -> usize {
        let lanes = 16 / WIDTH;
        // SAFETY: the target has NEON. A tile lies within the matrix, for which the caller has promised.
        for_each_tile::<WIDTH>(matrix, lanes, |Tile { records, stride, columns, live }| unsafe {
            let records: [_; 4] = from_fn(|row| records.add(row % lanes * stride));
            let (from, to, count) =
                if TO_COLUMNS { (records, columns, live) } else { (columns, records, lanes) };
            let flipped =
                flip::<WIDTH>(from_fn(|lane| vreinterpretq_u32_u8(vld1q_u8(from[lane % lanes]))));
            for (lane, vector) in flipped.into_iter().enumerate().take(lanes) {
                if lane < count {
                    vst1q_u8(to[lane], vreinterpretq_u8_u64(vector));
                }
            }
        })
    }

    /// Transposes a square of floats. Wide floats fill only two vectors.
    #[inline]
    #[target_feature(enable = "neon")]
    fn flip<const WIDTH: usize>([a, b, c, d]: [uint32x4_t; 4]) -> [uint64x2_t; 4] {
        let pairs = if WIDTH == 8 {
            [a, b, c, d]
        } else {
            [vzip1q_u32(a, b), vzip1q_u32(c, d), vzip2q_u32(a, b), vzip2q_u32(c, d)]
        };
        let [a, b, c, d] = pairs.map(|vector| vreinterpretq_u64_u32(vector));
        [vzip1q_u64(a, b), vzip2q_u64(a, b), vzip1q_u64(c, d), vzip2q_u64(c, d)]
    }
}

#[cfg(not(any(
    all(target_arch = "x86_64", feature = "std"),
    all(target_arch = "aarch64", target_feature = "neon", not(surp_portable))
)))]
mod vector {
    /// # Safety
    ///
    /// None is needed, since every row is left to the caller.
    pub(super) unsafe fn by_tiles<const WIDTH: usize, const TO_COLUMNS: bool>(
        _: super::Matrix<'_>,
    ) -> usize {
        0
    }
}

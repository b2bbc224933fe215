//! Bare vectors of one number type, uniform up to the type's maximum unless they say otherwise.

use super::rng::Rng;

const SEED: u64 = 0xC005_0201;

/// Generates `len` values of `f64`.
pub fn generate_f64(len: usize) -> Vec<f64> {
    Rng::new(SEED).repeat(len, |rng| rng.f64() * f64::MAX)
}

/// Generates `len` values of `f32`.
pub fn generate_f32(len: usize) -> Vec<f32> {
    Rng::new(SEED).repeat(len, |rng| rng.f32() * f32::MAX)
}

/// Generates `len` values of `u64`.
pub fn generate_u64(len: usize) -> Vec<u64> {
    Rng::new(SEED).repeat(len, Rng::u64)
}

/// Generates `len` values of `u32`.
pub fn generate_u32(len: usize) -> Vec<u32> {
    Rng::new(SEED).repeat(len, Rng::u32)
}

/// Generates `len` values of `u16`.
pub fn generate_u16(len: usize) -> Vec<u16> {
    Rng::new(SEED).repeat(len, |rng| rng.u32() as u16)
}

/// Generates `len` integers that `cut` makes of 64 random bits.
pub fn generate_cut<T>(len: usize, cut: fn(u64) -> T) -> Vec<T> {
    Rng::new(SEED).repeat(len, |rng| cut(rng.u64()))
}

//! Bare vectors of one number type, uniform from zero to the type's maximum.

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

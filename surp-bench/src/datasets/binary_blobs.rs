//! A few large byte strings that do not compress.

use super::rng::Rng;

derive_formats! {
    /// A file's contents.
    pub struct Blob {
        pub id: u64,
        pub mime: String,
        pub size: u64,
        #[serde(with = "serde_bytes")]
        pub data: Vec<u8>,
    }
}

/// Generates `records` blobs of `mean_size` bytes, give or take half. `mean_size` must not be zero.
pub fn generate(records: usize, mean_size: usize) -> Vec<Blob> {
    let mut rng = Rng::new(0xC005_0004);
    (0..records as u64)
        .map(|id| {
            let size = mean_size / 2 + rng.index(mean_size);
            Blob {
                id,
                mime: "application/octet-stream".to_owned(),
                size: size as u64,
                data: rng.bytes(size),
            }
        })
        .collect()
}

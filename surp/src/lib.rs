//! A small, fast binary format whose stored data survives changes to your types.

//! Reads the file that `scores.c` wrote, as a Rust type.

use std::fs::File;

use surp::file::{Config, Reader};

#[derive(surp::Decode)]
struct Score {
    player: String,
    points: u32,
    laps: Vec<f32>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = std::env::args_os().nth(1).ok_or("usage: read_scores FILE")?;
    let mut reader = Reader::new(File::open(file)?, Config::new());
    while let Some(block) = reader.next_block()? {
        for Score { player, points, laps } in block.decode()? {
            println!("{player:?} {points} {laps:?}");
        }
    }
    Ok(())
}

//! Writes one value in both modes, and reads it back.
//!
//! Run it with `cargo run --example quickstart`.

use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize, surp::Encode, surp::Decode)]
struct Reading<'a> {
    sensor: &'a str,
    celsius: f32,
    alarm: bool,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let readings: Vec<Reading> = (0..1000u16)
        .map(|minute| Reading {
            sensor: ["roof", "cellar"][usize::from(minute % 2)],
            celsius: 15.0 + f32::from(minute) / 100.0,
            alarm: minute > 990,
        })
        .collect();
    println!("JSON:            {:>5} bytes", serde_json::to_vec(&readings)?.len());

    // Self-describing mode takes any serde type, and keeps the names of its fields.
    let named = surp::to_vec(&readings)?;
    assert_eq!(surp::from_slice::<Vec<Reading>>(&named)?, readings);
    println!("self-describing: {:>5} bytes", named.len());

    // Schema mode stores ids in place of names, and lists column by column.
    let columns = surp::encode(&readings)?;
    assert_eq!(surp::decode::<Vec<Reading>>(&columns)?, readings);
    println!("schema mode:     {:>5} bytes", columns.len());

    println!("one record, with no type: {}", surp::get::<surp::Value>(&named, "[500]")?);
    if let Err(error) = surp::get::<u32>(&named, "[500].sensor") {
        println!("an error says where: {error}");
    }
    Ok(())
}

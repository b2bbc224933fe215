//! A game moves its saves from bincode to schema mode, and still opens the old ones.
//!
//! ```sh
//! cargo run --example from_bincode --features bincode
//! ```
//!
//! `from_bincode.sav` is a save from before the move.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::num::Wrapping;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use surp::{Decode, Encode, ErrorKind};

// `Encode` and `Decode` have replaced `Serialize`. `Deserialize` stays, for old saves.
#[derive(Encode, Decode, Deserialize, Debug, PartialEq)]
struct Save {
    player: String,
    map: PathBuf,
    played: Duration,
    seed: Cell<Wrapping<u64>>,
    inventory: BTreeMap<String, Item>,
    /// Added since the move, so bincode must not look for it.
    #[serde(skip)]
    #[surp(default)]
    deaths: u32,
}

#[derive(Encode, Decode, Deserialize, Debug, PartialEq)]
enum Item {
    Key,
    Coins(u32),
    Weapon { damage: u16, wear: Option<f32> },
}

fn store(path: &Path, save: &Save) -> surp::Result<()> {
    surp::file::encode_to_path(path, save)
}

fn load(path: &Path) -> Result<Save, Box<dyn Error>> {
    match surp::file::decode_from_path(path) {
        Err(error) if error.kind() == ErrorKind::NotSurp => {
            // `legacy` is the format of bincode 1's `serialize`.
            Ok(bincode::serde::decode_from_slice(&fs::read(path)?, bincode::config::legacy())?.0)
        }
        result => Ok(result?),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let saves = tempfile::tempdir()?;
    let path = saves.path().join("slot1.sav");
    fs::write(&path, include_bytes!("from_bincode.sav"))?;

    let mut save = load(&path)?;
    assert_eq!((save.player.as_str(), &save.inventory["purse"]), ("Ada", &Item::Coins(120)));
    println!("from bincode: {save:?}");

    save.deaths += 1;
    store(&path, &save)?;

    assert!(fs::read(&path)?.starts_with(&surp::file::MAGIC));
    assert_eq!(load(&path)?, save);
    println!("from Surp:    {save:?}");
    Ok(())
}

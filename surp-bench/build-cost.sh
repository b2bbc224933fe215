#!/usr/bin/env bash
# Prints the processor time of a release build that encodes and decodes some types, with Surp's
# derives and with bitcode's. Dependencies are built first and are not counted.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir src
cp "$root/Cargo.lock" .
cat >Cargo.toml <<TOML
[package]
name = "build-cost"
edition = "2024"

[dependencies]
bitcode = "0.6"
surp = { path = "$root/surp" }
TOML
export CARGO_TARGET_DIR=$scratch/target TIMEFORMAT='%1U s'

minecraft_savedata() {
    sed -n '/^derive_formats/,/^}/p' "$root/surp-bench/src/datasets/minecraft_savedata.rs"
    echo "type Root = Players;"
}

four_levels_of_eight_lists() {
    local item=u32 level
    for level in Leaf Twig Branch Root; do
        echo "derive_formats! { pub struct $level { $(printf "%s: Vec<$item>, " {a..h}) } }"
        item=$level
    done
}

measure() {
    local types=$1 format=$2
    cat >src/lib.rs <<RUST
macro_rules! derive_formats {
    (\$(\$item:item)*) => {\$(#[derive(Clone, $format::Encode, $format::Decode)] \$item)*};
}
$($types)
pub fn encode(value: &Root) -> impl Sized { $format::encode(value) }
pub fn decode(bytes: &[u8]) -> Option<Root> { $format::decode(bytes).ok() }
RUST
    printf '%s, %s: ' "$types" "$format"
    time cargo build --quiet --release
}

touch src/lib.rs
cargo build --quiet --release
measure minecraft_savedata surp
measure minecraft_savedata bitcode
measure four_levels_of_eight_lists surp

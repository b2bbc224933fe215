#!/usr/bin/env bash
# Prints what Surp costs a project to build: processor time, and bytes in a binary.
# Each figure is for one crate alone, whose dependencies are built first.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=${1:-$(mktemp -d)}
[[ $# == 1 ]] || trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/src"
cd "$scratch"
cp "$root/Cargo.lock" .
export CARGO_TARGET_DIR=$scratch/target CARGO_INCREMENTAL=0 TIMEFORMAT='%2U'

# Starts a package that has the dependency $1.
package() {
    rm -f src/*.rs
    cat >Cargo.toml <<TOML
[package]
name = "build-cost"
edition = "2024"

[dependencies]
serde = { version = "1", features = ["derive"] }
$1

[profile.small]
inherits = "release"
opt-level = "s"
lto = true
codegen-units = 1
strip = true
TOML
}
surp_with() { echo "surp = { path = '$root/surp', default-features = false, features = [$1] }"; }
ratio() { awk "BEGIN { printf \"%.1f\", ($1) / ($2) }"; }

# The processor seconds that the crate $1 takes. The other arguments are for cargo.
seconds() {
    cargo build --quiet -p "$1" "${@:2}"
    cargo clean --quiet -p "$1" "${@:2}"
    { time cargo build --quiet -p "$1" "${@:2}"; } 2>&1
}

library() {
    package "$2"
    touch src/lib.rs
    seconds "$1" --release
}

# The size of a program that passes one struct through the expression $3.
binary() {
    package "$1"
    cat >src/main.rs <<RUST
#![allow(dead_code)]
#[derive($2)]
struct Reading { sensor: String, sequence: u64, celsius: f32, tags: Vec<String>, note: Option<String> }

fn main() {
    let sensor = std::env::args().next().unwrap();
    let value = Reading { sensor, sequence: 1, celsius: 2.0, tags: Vec::new(), note: None };
    let read: Reading = $3;
    println!("{}", std::hint::black_box(read).sensor);
}
RUST
    cargo build --quiet --profile small
    wc -c <target/small/build-cost
}

# A syntax tree like a parser's: 60 structs, and 80 enums with 360 variants in all, two of them large.
syntax_tree() {
    local index variant count types
    for ((index = 0; index < 140; index++)); do
        types=(String bool "Box<Node0>" "Option<Box<Node$(((index + 1) % 140))>>" "Option<String>"
            "Vec<Node$((index * 7 % 140))>" "Option<u64>" "Vec<String>")
        field() { echo "${types[($1 + index) % 8]}"; }
        echo "#[derive($1)]"
        if ((index >= 80)); then
            echo "pub struct Node$index { a: $(field 0), b: $(field 1), c: $(field 2), d: $(field 3) }"
            continue
        fi
        count=$((index < 2 ? 63 : 3))
        echo "pub enum Node$index {"
        for ((variant = 0; variant < count; variant++)); do
            case $((index < 2 ? variant % 4 : index % 2 * variant)) in
            0) echo "V$variant," ;;
            1) echo "V$variant($(field "$variant"))," ;;
            *) echo "V$variant { a: $(field "$variant"), b: $(field "$variant + 1"), c: $(field "$variant + 2") }," ;;
            esac
        done
        echo "}"
    done
}

derives() {
    package "$(surp_with '"std", "derive"')"
    { echo '#![allow(dead_code)]' && syntax_tree "Clone, Debug, PartialEq, $1"; } >src/lib.rs
    seconds build-cost
}

json=$(library serde_json 'serde_json = "1"')
echo "serde_json's release build: $json s"
for features in '"default"' '"std", "serde"' '"std", "derive"'; do
    own=$(library surp "$(surp_with "$features")")
    echo "Surp's with [$features]: $own s, $(ratio "$own" "$json") times that"
done

bare=$(binary "" "" value)
schema=$(binary "$(surp_with '"default"')" "surp::Encode, surp::Decode" \
    "surp::decode(&surp::encode(&value).unwrap()).unwrap()")
serde=$(binary "$(surp_with '"default"')" "serde::Serialize, serde::Deserialize" \
    "surp::from_slice(&surp::to_vec(&value).unwrap()).unwrap()")
echo "Added to a binary: $(((schema - bare) / 1000)) kB in schema mode, $(((serde - bare) / 1000)) kB through serde"

bare=$(derives "")
schema=$(derives "surp::Encode, surp::Decode")
serde=$(derives "serde::Serialize, serde::Deserialize")
echo "A syntax tree's debug build: $bare s, $serde s with serde's derives and $schema s with Surp's," \
    "which add $(ratio "$schema - $bare" "$serde - $bare") times as much"

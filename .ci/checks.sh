# The half of `.ci/run` that checks the source: lints, other builds, the public names, Miri and fuzzing.

# Unoptimized, a tool builds in a fraction of the time, and is quick enough here.
need_crate() {
    cargo install "$1" --locked --version "$2" --debug --config 'profile.dev.package."*".opt-level=0'
}
need_semver_checks() { git cat-file -e "$last_release^{commit}" && need_crate cargo-semver-checks 0.51.0; }

step "Format and lints"
cargo fmt --all --check
cargo fmt --manifest-path fuzz/Cargo.toml --check
cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
cargo clippy --locked --manifest-path fuzz/Cargo.toml --all-targets -- -D warnings

step "Docs"
RUSTDOCFLAGS="-D warnings" cargo doc --locked --workspace --no-deps --all-features

step "Each feature set"
# The features for other crates' types that need neither `std` nor atomics, and the others.
bare=arrayvec,bitflags,chrono,half,hashbrown,indexmap,ordered-float,rust_decimal,serde_json,smallvec,time,uuid
for features in "" std derive std,derive ${bare//,/ } bytes compact_str glam jiff smol_str url lz4 zstd tokio; do
    cargo clippy --locked -p surp --no-default-features --features "$features" -- -D warnings
done

step "Builds for other targets"
# `bytes` needs compare-and-swap, which thumbv6m lacks.
for build in thumbv6m-none-eabi: thumbv7em-none-eabihf:bytes wasm32-unknown-unknown:bytes,std,lz4; do
    if has "${build%:*}"; then
        cargo build --locked -p surp --target "${build%:*}" --no-default-features \
            --features "derive,$bare,${build#*:}"
    fi
done

for target in "$windows" aarch64-apple-darwin aarch64-linux-android; do
    if has "$target"; then
        # This stands in for zstd's build script, which would need a C compiler for each system.
        cargo check --locked -p surp -p surp-cli --features surp/tokio --target "$target" \
            --config "target.$target.zstd.rustc-link-lib = []"
    fi
done

step "The lowest versions that the manifests allow"
# In a copy, where no test, benchmark or later member can ask for a higher one.
mkdir "$scratch/lowest"
cp -R Cargo.toml README.md surp surp-derive surp-json surp-cli examples "$scratch/lowest"
sed -i.old '/^\[.*dev-dependencies\]/,/^$/d' "$scratch"/lowest/*/Cargo.toml
for member in surp surp-cli; do
    manifest=$scratch/lowest/Cargo.toml
    sed "s/^members = .*/members = [\"$member\"]/" Cargo.toml >"$manifest"
    RUSTC_BOOTSTRAP=1 cargo generate-lockfile --quiet --manifest-path "$manifest" -Z minimal-versions
    cargo check --locked --manifest-path "$manifest" -p "$member" --all-features
done

step "The public names against the last release"
optional cargo-semver-checks need_semver_checks
if has cargo-semver-checks; then
    # Whatever the version number says, no release may break a program.
    cargo semver-checks -p surp --baseline-rev "$last_release" --release-type minor --all-features
fi

if has "Rust $oldest"; then
    step "Rust $oldest"
    cargo "+$oldest" check --locked -p surp -p surp-cli --all-features --lib --bins --examples
fi

step "Packages"
cargo package --locked --allow-dirty -p surp-derive -p surp -p surp-json -p surp-arrow -p surp-cli

if has Miri; then
    step "The unsafe module under Miri"
    cargo "+$nightly" miri test --locked -p surp --lib wire::raw
    if is_linux_x86; then
        # Miri finds only the vector instructions that the build names.
        RUSTFLAGS="-C target-feature=+avx2,+bmi2,+lzcnt,+popcnt" \
            cargo "+$nightly" miri test --locked -p surp --lib wire::raw
    fi
fi

step "A few seconds of each fuzz target"
command -v cargo-fuzz >/dev/null || need_crate cargo-fuzz 0.13.2
cargo run --locked --manifest-path fuzz/Cargo.toml --example seed
for target in $(cargo fuzz list); do
    cargo fuzz run --sanitizer none --codegen-units 16 "$target" -- \
        -max_total_time=5 -seed=1 -verbosity=0
done

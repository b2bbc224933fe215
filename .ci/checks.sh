# The half of `.ci/run` that checks the source: lints, other builds, the public names, Miri and fuzzing.
checks=(lints docs features targets lowest semver oldest packages miri fuzz)

# Unoptimized, a tool builds in a fraction of the time, and is quick enough here.
need_crate() {
    cargo install "$1" --locked --version "$2" --debug --config 'profile.dev.package."*".opt-level=0'
}

step_lints() {
    cargo fmt --all --check
    cargo fmt --manifest-path fuzz/Cargo.toml --check
    cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
    cargo clippy --locked --manifest-path fuzz/Cargo.toml --all-targets -- -D warnings
}

step_docs() {
    RUSTDOCFLAGS="-D warnings" cargo doc --locked --workspace --no-deps --all-features
}

# The features for other crates' types that need neither `std` nor atomics.
bare=arrayvec,bitflags,chrono,half,hashbrown,indexmap,ordered-float,rust_decimal,serde_json,smallvec,time,uuid

step_features() {
    local features sets=("" std serde derive std,serde std,derive serde,derive view text schema arrays file lz4 zstd tokio)
    for features in ${bare//,/ } bytes compact_str glam jiff smol_str url; do
        sets+=("derive,$features")
    done
    for features in "${sets[@]}" "${bare/bitflags,/}"; do
        cargo clippy --locked -p surp --no-default-features --features "$features" -- -D warnings
    done
}

# `bytes` needs compare-and-swap, which thumbv6m lacks.
bare_builds=(thumbv6m-none-eabi: thumbv7em-none-eabihf:bytes wasm32-unknown-unknown:bytes,std,lz4)
systems=("$windows" aarch64-apple-darwin aarch64-linux-android)

install_targets() {
    for target in "${bare_builds[@]%:*}" "${systems[@]}"; do
        optional "$target" need target "$target"
    done
}

step_targets() {
    for build in "${bare_builds[@]}"; do
        if has "${build%:*}"; then
            cargo build --locked -p surp --target "${build%:*}" --no-default-features \
                --features "arrays,view,$bare,${build#*:}"
        fi
    done
    for target in "${systems[@]}"; do
        if has "$target"; then
            # This stands in for zstd's build script, which would need a C compiler for each system.
            cargo check --locked -p surp -p surp-cli --features surp/tokio --target "$target" \
                --config "target.$target.zstd.rustc-link-lib = []"
        fi
    done
}

# The lowest versions that the manifests allow. It works in a copy, where no test, benchmark or
# later member can ask for a higher one.
step_lowest() {
    mkdir "$scratch/lowest"
    cp -R README.md surp surp-derive surp-json surp-cli "$scratch/lowest"
    sed -i.old '/^\[.*dev-dependencies\]/,/^$/d' "$scratch"/lowest/*/Cargo.toml
    for member in surp surp-cli; do
        manifest=$scratch/lowest/Cargo.toml
        sed -e "s/^members = .*/members = [\"$member\"]/" -e '/^default-members/d' Cargo.toml >"$manifest"
        RUSTC_BOOTSTRAP=1 cargo generate-lockfile --quiet --manifest-path "$manifest" -Z minimal-versions
        cargo check --locked --manifest-path "$manifest" -p "$member" --all-features
    done
}

need_semver_checks() { git cat-file -e "$last_release^{commit}" && need_crate cargo-semver-checks 0.51.0; }

step_semver() {
    optional cargo-semver-checks need_semver_checks
    if has cargo-semver-checks; then
        # Whatever the version number says, no release may break a program.
        cargo semver-checks -p surp --baseline-rev "$last_release" --release-type minor --all-features
    fi
}

install_oldest() { optional "Rust $oldest" need_toolchain "$oldest"; }

step_oldest() {
    if has "Rust $oldest"; then
        cargo "+$oldest" check --locked -p surp -p surp-cli -p surp-examples --all-features --lib --bins --examples
    fi
}

step_packages() {
    cargo package --locked --allow-dirty -p surp-derive -p surp -p surp-json -p surp-arrow -p surp-cli
}

install_miri() {
    optional Miri rustup toolchain install "$nightly" --no-self-update --profile minimal -c miri -c rust-src
}

step_miri() {
    if has Miri; then
        cargo "+$nightly" miri test --locked -p surp --lib wire::raw
        if is_linux_x86; then
            # Miri finds only the vector instructions that the build names.
            RUSTFLAGS="-C target-feature=+avx2,+bmi2,+lzcnt,+popcnt" \
                cargo "+$nightly" miri test --locked -p surp --lib wire::raw
        fi
    fi
}

install_fuzz() { need_program c++ g++; }

# A few seconds of each target, under AddressSanitizer. The variable lets a stable compiler use that.
step_fuzz() {
    command -v cargo-fuzz >/dev/null || need_crate cargo-fuzz 0.13.2
    cargo run --locked --manifest-path fuzz/Cargo.toml --example seed
    for target in $(cargo fuzz list); do
        RUSTC_BOOTSTRAP=1 cargo fuzz run --sanitizer address --codegen-units 16 "$target" -- \
            -max_total_time=5 -seed=1 -verbosity=0
    done
}

# The half of `.ci/run` that runs the product: tests, examples, other processors, Python and C.

step "Tests"
./test-all
# Alone, so that no other member turns on a feature that the derives need.
cargo test --locked -p surp-derive-standalone

# With the features of `test-all`, these two use its build.
step "Examples"
for example in examples/*.rs; do
    cargo run --locked --quiet --all-features --example "$(basename "$example" .rs)"
done

step "Each benchmark once"
cargo test --locked --workspace --all-features --bench formats >/dev/null

step "The limits on memory and stack, optimized"
cargo test --locked -p surp --release --test limits

step "The unsafe module under valgrind"
# Optimized, as it ships. A wide load that is partly outside its allocation is an error too.
runner="['valgrind', '--quiet', '--error-exitcode=1', '--partial-loads-ok=no']"
cargo test --locked -p surp --lib --release --config "target.'cfg(all())'.runner = $runner" wire::raw

step "The paths that other processors take"
RUSTFLAGS="--cfg surp_portable" cargo test --locked -p surp --target-dir target/portable \
    --lib --test golden --test schema_mode

if has qemu; then
    step "The golden files on aarch64"
    cargo test --locked -p surp --features lz4 --target "$arm" --test golden \
        --config "target.$arm.linker = 'rust-lld'" --config "target.$arm.runner = 'qemu-aarch64'"
fi

if has "$narrow"; then
    step "The golden files on a 32-bit target"
    cargo test --locked -p surp --target "$narrow" --test golden
fi

if has Wine; then
    step "The tests of files for Windows, under Wine"
    x86_64-w64-mingw32-gcc -shared -o "$scratch/bcryptprimitives.dll" .ci/process_prng.c
    # Wine cannot rename a file over one that is open, as Windows 10 can.
    WINEPREFIX=$scratch/wine WINEPATH=$scratch WINEDEBUG=-all cargo test --locked -p surp --features lz4,tokio \
        --target "$windows" --test file --config "target.$windows.runner = 'wine'" \
        -- --skip a_reader_of_the_old_file_keeps_it
fi

step "The Python package"
.ci/python

step "The C library and its example"
.ci/c

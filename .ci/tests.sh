# The half of `.ci/run` that runs the product: tests, examples, other processors, Python and C.
tests=(tests examples benchmarks optimized portable arm narrow windows python c)

install_tests() { need_program java default-jre-headless; }

step_tests() {
    ./test-all
    # Alone, so that no other member turns on a feature that the derives need.
    cargo test --locked -p surp-derive-standalone
}

install_examples() { need_program logrotate logrotate; }

# With the members and features of `test-all`, this step and the next use its build.
step_examples() {
    cargo build --locked --quiet --workspace --all-features --examples
    for example in examples/*.rs examples/recipes/*.rs; do
        "${CARGO_TARGET_DIR:-target}/debug/examples/$(basename "$example" .rs)"
    done
}

step_benchmarks() {
    cargo test --locked --workspace --all-features --bench formats >/dev/null
}

install_optimized() { need_program valgrind valgrind; }

# As it ships: the limits on memory and stack, and then the unsafe module under valgrind.
step_optimized() {
    cargo test --locked -p surp --release --test limits
    # A wide load that is partly outside its allocation is an error too.
    runner="['valgrind', '--quiet', '--error-exitcode=1', '--partial-loads-ok=no']"
    cargo test --locked -p surp --lib --release --config "target.'cfg(all())'.runner = $runner" wire::raw
}

# The paths that processors without our vector code take.
step_portable() {
    RUSTFLAGS="--cfg surp_portable" cargo test --locked -p surp --target-dir target/portable \
        --lib --test golden --test typed --test threads
}

need_qemu() { need target "$arm" && need_program qemu-aarch64 qemu-user; }
install_arm() { optional qemu need_qemu; }

step_arm() {
    if has qemu; then
        on_arm=(cargo test --locked -p surp --features lz4 --target "$arm"
            --config "target.$arm.linker = 'rust-lld'" --config "target.$arm.runner = 'qemu-aarch64'")
        "${on_arm[@]}" --test golden --test threads
        "${on_arm[@]}" --lib wire::raw
    fi
}

need_narrow() { is_linux_x86 && need target "$narrow"; }
install_narrow() { optional "$narrow" need_narrow; }

# The golden files on a 32-bit target.
step_narrow() {
    if has "$narrow"; then
        cargo test --locked -p surp --target "$narrow" --test golden
    fi
}

need_wine() {
    is_linux_x86 && need target "$windows" && need_program x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64 &&
        need_program wine wine wine64
}
install_windows() { optional Wine need_wine; }

step_windows() {
    if has Wine; then
        x86_64-w64-mingw32-gcc -shared -o "$scratch/bcryptprimitives.dll" .ci/process_prng.c
        # Wine cannot rename a file over one that is open, as Windows 10 can.
        WINEPREFIX=$scratch/wine WINEPATH=$scratch WINEDEBUG=-all cargo test --locked -p surp --features lz4,tokio \
            --target "$windows" --test file --config "target.$windows.runner = 'wine'" \
            -- --skip a_reader_of_the_old_file_keeps_it
    fi
}

step_python() { .ci/python; }

install_c() {
    need_program make make
    need_program pkg-config pkg-config
    need_program c++ g++
    need_program valgrind valgrind
}

step_c() { .ci/c; }

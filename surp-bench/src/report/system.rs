//! What a run was measured on, for `system_info.json`.

use std::env::consts;
use std::process::Command;
use std::thread;

use serde::Serialize;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use super::run::{Mode, Run};

#[derive(Serialize)]
pub struct SystemInfo<'a> {
    version: &'a str,
    mode: Mode,
    os: Option<String>,
    kernel: Option<String>,
    arch: &'static str,
    cpu: Option<String>,
    threads: Option<usize>,
    memory_bytes: u64,
    rustc: Option<String>,
    debug_build: bool,
}

impl<'a> SystemInfo<'a> {
    pub fn collect(run: &'a Run) -> Self {
        let system = System::new_with_specifics(
            RefreshKind::nothing()
                .with_cpu(CpuRefreshKind::nothing())
                .with_memory(MemoryRefreshKind::nothing().with_ram()),
        );
        Self {
            version: &run.version,
            mode: run.mode,
            os: System::long_os_version(),
            kernel: System::kernel_version(),
            arch: consts::ARCH,
            cpu: system.cpus().first().map(|cpu| cpu.brand().to_owned()),
            threads: thread::available_parallelism().ok().map(usize::from),
            memory_bytes: system.total_memory(),
            rustc: rustc_version(),
            debug_build: cfg!(debug_assertions),
        }
    }
}

/// Under `cargo run`, rustup makes this the compiler that built the harness.
fn rustc_version() -> Option<String> {
    let output = Command::new("rustc").arg("--version").output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

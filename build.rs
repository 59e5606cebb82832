//! Records the compiler's version, which `noughts bench` writes beside its measurements.

use std::process::Command;

fn main() {
    let version = std::env::var_os("RUSTC")
        .and_then(|rustc| Command::new(rustc).arg("--version").output().ok())
        .and_then(|output| String::from_utf8(output.stdout).ok())
        .unwrap_or_default();
    println!("cargo::rustc-env=NOUGHTS_RUSTC={}", version.trim());
    println!("cargo::rerun-if-changed=build.rs");
}

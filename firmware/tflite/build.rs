//! Passes the firmware's linker scripts.

use std::env;

fn main() {
    let link = concat!(env!("CARGO_MANIFEST_DIR"), "/../link");
    let board = match env::var("TARGET").unwrap_or_default() {
        target if target.starts_with("thumbv6m") => "m0",
        target if target.starts_with("thumb") => "m4f",
        _ => return,
    };
    println!("cargo::rustc-link-search={link}/{board}");
    println!("cargo::rustc-link-arg-bin=link=-T{link}/forbid.x");
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
}

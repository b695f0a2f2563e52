//! Tells the library whether the target has Arm's DSP instructions, which `cfg` hides on stable Rust.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(rankwise_dsp)");
    if std::env::var("TARGET").is_ok_and(|target| target.starts_with("thumbv7em-")) {
        println!("cargo::rustc-cfg=rankwise_dsp");
    }
}

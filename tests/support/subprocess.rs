//! Runs a test in a process of its own, for resource limits that apply to a whole process.

use std::env;
use std::process::Command;

const IS_SUBPROCESS: &str = "RANKWISE_TEST_SUBPROCESS";

/// Returns true in the subprocess. In the parent, runs the test `test_name` under `ulimit limit`, asserts
/// that it passes with nothing on stderr, and returns false.
pub fn enter_with_limit(test_name: &str, limit: &str) -> bool {
    if env::var_os(IS_SUBPROCESS).is_some() {
        return true;
    }
    let script = format!(r#"trap '' XFSZ; ulimit {limit}; exec "$0" {test_name}"#);
    let output = Command::new("sh")
        .args(["-c", &script])
        .arg(env::current_exe().unwrap())
        .env(IS_SUBPROCESS, "1")
        .output()
        .unwrap();
    let has_passed = String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed");
    assert!(has_passed && output.stderr.is_empty(), "{output:?}");
    false
}

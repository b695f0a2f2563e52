#!/usr/bin/env bash
# Has NumPy and the safetensors package read back the files that rankwise writes, and NumPy exchange
# arrays with it through DLPack.
# The arguments, if any, replace --all-features.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${CARGO_TARGET_DIR:-target}
python=$target/venv/bin/python
if ! "$python" -c 'import ml_dtypes, numpy, safetensors' 2>/dev/null; then
    python3 -m venv --clear "$target/venv"
    "$python" -m pip install --quiet 'numpy>=2' 'safetensors>=0.7' ml_dtypes
fi

rm -rf "$target/tmp/files-for-python"
cargo test "${@:---all-features}" --test files for_python
"$python" tests/files/read_back.py "$target/tmp/files-for-python"

cargo rustc --features dlpack,half,num-complex --example dlpack --crate-type cdylib
"$python" tests/interop/dlpack.py "$target"/debug/examples/libdlpack.so

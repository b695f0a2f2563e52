#!/usr/bin/env bash
# Runs check.py, and installs what that needs. usage: run.sh [FOLDER of .tflite files]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source "$here/../../.ci/toolchains.sh"

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$here/target}
use_debian_tool qemu-system-arm qemu-system-arm
use_targets thumbv7em-none-eabihf thumbv6m-none-eabi
# This wheel rounds twice when it requantizes, as the library does. Later ones round once by default.
oracle_version=0.dev20261023182759
use_python_packages "tflite-$oracle_version" numpy tflite "tflite-micro==$oracle_version"
python "$here/check.py" "$@"

#!/usr/bin/env bash
# Prints the tables of docs/embedded.md: instructions, flash and stack on a Cortex-M4F under QEMU.
# With an argument, it prints only the work whose name contains that.
set -euo pipefail
cd "$(dirname "$0")"
source ../.ci/toolchains.sh

target=thumbv7em-none-eabihf
use_targets $target
use_debian_tool qemu-system-arm qemu-system-arm

# flash PROFILE: text and data of a firmware that holds only the case named in $CASE, if any.
flash() {
    cargo build --quiet --locked --profile "$1" --features nalgebra --bin footprint || return
    size "${CARGO_TARGET_DIR:-target}/$target/$1/footprint" | awk 'NR == 2 { print $1 + $2 }'
}

for setting in 'release 3' 'small "s"'; do
    read -r profile level <<<"$setting"
    costs=$(cargo run --quiet --locked --profile "$profile" --features nalgebra --bin bench)
    empty=$(flash "$profile")
    printf '\n`opt-level = %s`\n\n' "$level"
    echo '| Work | Instructions | ÷ loops | ÷ nalgebra | Flash | ÷ loops | ÷ nalgebra | Stack | Loops | nalgebra |'
    echo '|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|'
    grep -e "${1:-}" <<<"$costs" | while read -r work by instructions stack; do
        bytes=$(CASE="$work $by" flash "$profile")
        echo "$work $instructions $((bytes - empty)) $stack"
    done | paste - - - | awk '{
        printf "| %s | %d | %.2f | %.2f | %d | %.2f | %.2f | %d | %d | %d |\n",
            $1, $2, $2 / $6, $2 / $10, $3, $3 / $7, $3 / $11, $4, $8, $12
    }'
done

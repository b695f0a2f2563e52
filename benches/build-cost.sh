#!/usr/bin/env bash
# Measures what rankwise costs to build, and prints Markdown:
#   1. a clean debug build of a small crate, beside the same crate on nalgebra;
#   2. the time to rebuild a transformer, and what each distinct shape or index pattern adds.
# Times are CPU seconds, user plus system. With --write-docs it also updates docs/performance.md.
# LIBRARY names another checkout to measure. Needs bash, cargo, awk and binutils' `size`.
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd)

if [[ ${1:-} == --write-docs ]]; then
    page=$repository/docs/performance.md
    tables=$("$0")
    echo "$tables"
    updated=$(TABLES=$tables awk '
        $0 == "<!-- /build cost -->" { stale = 0 }
        !stale { print }
        $0 == "<!-- build cost -->" { print "\n" ENVIRON["TABLES"] "\n"; stale = 1 }' "$page")
    echo "$updated" >"$page"
    exit
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_INCREMENTAL=0
unset CARGO_TARGET_DIR

# new_crate NAME DEPENDENCY, with main.rs on standard input.
new_crate() {
    mkdir -p "$work/$1/src"
    printf '[workspace]\n[package]\nname = "%s"\nedition = "2024"\n[dependencies]\n%s\n' "$1" "$2" >"$work/$1/Cargo.toml"
    cat >"$work/$1/src/main.rs"
    cargo fetch --quiet --manifest-path "$work/$1/Cargo.toml"
}

# build_seconds NAME [CARGO FLAGS]
build_seconds() {
    local manifest=$work/$1/Cargo.toml TIMEFORMAT='%U %S'
    shift
    { time cargo build --quiet --offline --manifest-path "$manifest" "$@" 2>&3; } 3>&2 2>&1 | awk '{ printf "%.1f", $1 + $2 }'
}

# program BODY COUNT: calls a generic function for COUNT distinct shapes, with extents from 2 to 61.
program() {
    echo 'use rankwise::prelude::*; use std::hint::black_box;'
    echo "#[inline(never)] fn work<const M: usize, const N: usize>() { $1 }"
    echo 'fn main() {'
    for ((index = 0; index < $2; index++)); do
        echo "    work::<$((3 + index * 7 % 45)), $((2 + index * 11 % 60))>();"
    done
    echo '}'
}

five_operations='
    let a = black_box(Tensor2::<f32, M, N>::ones());
    let b = black_box(a.transpose().to_tensor());
    let c = black_box(&a + black_box(Tensor1::<f32, N>::ones()));
    black_box((c.sum_axis(Axis::<1>), c.map(|x| x * 2.0), c.matmul(&b)));'
einsum='
    let a = black_box(Tensor3::<f32, 2, M, N>::ones());
    let _ = black_box(einsum!("bij,bkj->bik", &a, &a));'
rearrange='
    let a = black_box(Tensor3::<f32, M, 4, N>::ones());
    let _ = black_box(rearrange!(&a, "b (h w) c -> b c h w", h = Const::<2>));'

echo "building a small crate on each library" >&2
new_crate ours "rankwise = { path = \"${LIBRARY:-$repository}\" }" <<'RUST'
use rankwise::prelude::*;

fn main() {
    let a = Tensor2::<f32, 3, 3>::from_fn(|[row, column]| (row + 2 * column) as f32);
    println!("{}", (&a + a.transpose()) * 2.0);
}
RUST
new_crate theirs 'nalgebra = "0.35"' <<'RUST'
fn main() {
    let a = nalgebra::Matrix3::<f32>::from_fn(|row, column| (row + 2 * column) as f32);
    println!("{}", (a + a.transpose()) * 2.0);
}
RUST
# The two take turns, and each keeps its least time.
for _ in 1 2; do
    for crate in ours theirs; do
        rm -rf "${work:?}/$crate/target"
        echo "$(build_seconds $crate)" >>"$work/$crate.seconds"
    done
done
ours=$(sort -n "$work/ours.seconds" | head -n 1)
theirs=$(sort -n "$work/theirs.seconds" | head -n 1)
echo "| Clean debug build of a small crate | CPU seconds |"
echo "|---|--:|"
echo "| rankwise | $ours |"
echo "| nalgebra | $theirs |"
echo

# Prints the debug seconds, release seconds and release code bytes of the program on standard input.
measure() {
    cat >"$work/ours/src/main.rs"
    echo "$(build_seconds ours) $(build_seconds ours --release) $(size "$work/ours/target/release/ours" | awk 'NR == 2 { print $1 }')"
}

# each_shape TITLE BODY: what one more shape adds, from the difference between 2 shapes and 22.
each_shape() {
    echo "building $1" >&2
    echo "$(program "$2" 2 | measure) $(program "$2" 22 | measure)" |
        awk -v title="$1" '{ printf "| %s | %.2f | %.2f | %d |\n", title, ($4 - $1) / 20, ($5 - $2) / 20, ($6 - $3) / 20 }'
}

cargo build --quiet --offline --release --manifest-path "$work/ours/Cargo.toml"
echo "| Rebuild of the user's crate | Debug, CPU seconds | Release, CPU seconds | Release code, bytes |"
echo "|---|--:|--:|--:|"
measure <"$repository/benches/build-cost/transformer.rs" | awk '{ printf "| a transformer | %.1f | %.1f | %d |\n", $1, $2, $3 }'
each_shape "each further shape with five operations" "$five_operations"
each_shape 'each further `einsum!`' "$einsum"
each_shape 'each further `rearrange!`' "$rearrange"

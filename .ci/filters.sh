# shellcheck shell=bash

# filtered_tests [ARGUMENTS FOR CARGO] [-- FILTER... --skip FILTER...]: `cargo test`, except that a filter
# which matches no test is an error. Otherwise renaming a test would silently stop it being checked.
filtered_tests() {
    local cargo=() listed filter
    while (($# > 0)) && [[ $1 != -- ]]; do
        cargo+=("$1")
        shift
    done
    listed=$(cargo test "${cargo[@]}" -- --list) || return
    for filter in '' "$@"; do
        case $filter in
        --*) ;;
        trybuild=*) find ui-tests -path "*${filter#trybuild=}*" | grep . >/dev/null ;;
        *) grep -q -- "$filter.*: test$" <<<"$listed" ;;
        esac || {
            echo "No test matches '$filter' in: cargo test ${cargo[*]}" >&2
            return 1
        }
    done
    cargo test "${cargo[@]}" "$@"
}

# shellcheck shell=bash
# For the tests that are shell scripts.

fail() {
    printf 'FAILED: %s\n' "$*" >&2
    exit 1
}

expect_equal() {
    [[ $1 == "$2" ]] || fail "got '$1', not '$2'"
}

expect_part() {
    [[ $1 == *"$2"* ]] || fail "no '$2' in: $1"
}

# expect_failure STATUS WORDS COMMAND...
expect_failure() {
    local messages status=0
    messages=$("${@:3}" 2>&1) || status=$?
    expect_part "$messages" "$2"
    expect_equal "exit $status" "exit $1"
}

# Runs each of the named functions in a new folder under $1, until one fails.
run_checks() {
    local check
    for check in "${@:2}"; do
        mkdir "$1/$check"
        cd "$1/$check" || exit
        "$check"
        echo "ok    ${check//_/ }"
    done
}

# shellcheck shell=bash

# Succeeds if the command after the check's name can be run. If not, the check is skipped by name, or fails when CI=true.
have() {
    local check=$1
    shift
    if "$@" >/dev/null 2>&1; then
        return 0
    elif [[ ${CI:-} == true ]]; then
        echo "error: $check is not installed" >&2
        exit 1
    fi
    echo "skipped: $check is not installed" >&2
    return 1
}

#!/bin/sh
# Usage: fresh.sh
# Runs the generators, and fails if that changes, adds or removes a file.
set -eu
before=$(mktemp)
trap 'rm -f "$before"' EXIT

sums() { find . -type f \( -name '*.go' -o -name '*.s' \) -exec cksum {} + | sort -k 3; }

sums >"$before"
"${GO:-go}" generate ./...
if ! sums | diff "$before" -; then
	echo "generated code was stale: commit the files above as they are now" >&2
	exit 1
fi

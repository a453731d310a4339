#!/bin/sh
# Usage: apidiff.sh REVISION
# Fails if the work tree breaks the Go API that REVISION has.
set -eu
go=${GO:-go}
module=$("$go" list -m)
revision=$(git rev-parse --verify "$1^{commit}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 2' INT TERM

GOBIN=$work "$go" install golang.org/x/exp/cmd/apidiff@v0.0.0-20261211212107-2c960c75c82f
mkdir "$work/base"
git archive "$revision" | tar -x -C "$work/base"
(cd "$work/base" && "$work/apidiff" -m -w "$work/base.api" "$module" 2>"$work/log") || { cat "$work/log" >&2; exit 2; }

# apidiff exits 0 whatever it finds, and lists the internal packages that it ignores.
"$work/apidiff" -m -incompatible "$work/base.api" "$module" >"$work/breaks" 2>"$work/log" || { cat "$work/log" >&2; exit 2; }
if [ -s "$work/breaks" ]; then
	cat "$work/breaks"
	exit 1
fi
echo "no incompatible change since $1"

#!/bin/sh
# Shows that answers have the same bits on every target: each build must pass
# `check`, and answer one file of cases byte for byte as this machine does.
# It needs an amd64 Linux host with AVX2, and qemu-user.
set -eu
go=${GO:-go}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 2' INT TERM
export CGO_ENABLED=0

build() { # NAME [VARIABLE=VALUE...]
	name=$1
	shift
	env "$@" "$go" build -o "$work/$name" ./cmd/schedkern
}

# answers prints all that must not differ. The arguments are the command to run.
answers() {
	"$@" check --count 100 --json
	"$@" eval --impl reference "$work/cases.jsonl" 2>/dev/null
	"$@" eval --impl fast "$work/cases.jsonl" 2>/dev/null
	"$@" replay --seeds 42 2>/dev/null
}

compare() { # LABEL COMMAND...
	printf '%-34s' "$1"
	shift
	answers "$@" >"$work/got"
	cmp "$work/want" "$work/got"
	echo "same bits"
}

build v1 GOAMD64=v1
build v3 GOAMD64=v3
build purego GOFLAGS="$("$go" env GOFLAGS) -tags=purego"
build arm64 GOARCH=arm64

# The questions that check puts to a program are the recorded and generated cases.
"$work/v1" check --count 100 --workers 1 --exec "tee '$work/cases.jsonl' | '$work/v1' eval" >/dev/null
answers "$work/v1" >"$work/want"
echo "$(wc -l <"$work/cases.jsonl") cases"

compare "GOAMD64=v3" "$work/v3"
compare "purego" "$work/purego"
compare "amd64 without AVX-512 (emulated)" qemu-x86_64 -cpu Haswell-v2,check=off "$work/v1"
compare "amd64 without AVX2 (emulated)" qemu-x86_64 -cpu qemu64 "$work/v1"
compare "arm64 (emulated)" qemu-aarch64 "$work/arm64"

for target in darwin/arm64 windows/amd64; do
	printf '%-34s' "$target"
	GOOS=${target%/*} GOARCH=${target#*/} "$go" build ./...
	echo "builds"
done

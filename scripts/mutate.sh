#!/bin/sh
# Usage: mutate.sh PACKAGE...
# Mutates each package with gremlins, and lists the mutants that its tests let live.
set -eu
go=$(command -v "${GO:-go}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 2' INT TERM

GOBIN=$work "$go" install github.com/go-gremlins/gremlins/cmd/gremlins@v0.6.0

# gremlins tests only the package that it mutates, but a reference or an assembly
# package is tested from its family's too, and all by the command sequences. This
# go swaps the last argument of `go test` for those packages.
cat >"$work/go" <<'END'
#!/bin/sh
[ "$1" = test ] || exec "$MUTATE_GO" "$@"
left=$#
for argument; do
	shift
	left=$((left - 1))
	[ "$left" -eq 0 ] || set -- "$@" "$argument"
done
ulimit -d 4194304 # a mutant's loop may append for ever
exec "$MUTATE_GO" "$@" -count=1 -vet=off $MUTATE_TESTS
END
chmod +x "$work/go"

for package; do
	case $package in
	*ref) family=$package/.. ;;
	*asm) family=$package/../.. ;;
	*) family=$package ;;
	esac
	MUTATE_GO=$go MUTATE_TESTS=$("$go" list "$package" "$family" ./internal/family/sequences) PATH=$work:$PATH \
		"$work/gremlins" unleash --coverpkg "$package" --exclude-files / --output-statuses lc "$package"
done

#!/bin/sh
# Usage: fuzz.sh PATTERN TIME
# Runs the native fuzz targets that match PATTERN one by one, as go test requires.
set -eu
go=${GO:-go}

listing=$("$go" test -list '^Fuzz' ./...)
targets=$(echo "$listing" | awk -v pattern="$1" '
	/^Fuzz/ && $1 ~ pattern { names[n++] = $1 }
	/^ok/ { for (i = 0; i < n; i++) print $2, names[i]; n = 0 }')
if [ -z "$targets" ]; then
	echo "no fuzz target matches $1" >&2
	exit 2
fi

echo "$targets" | while read -r package target; do
	echo "== $target"
	# Go spends up to a minute minimizing each input that reaches new code, and
	# tries nothing else meanwhile. The targets shrink their own failures.
	"$go" test -run '^$' -fuzz "^$target\$" -fuzztime "$2" -fuzzminimizetime 0s "$package"
done

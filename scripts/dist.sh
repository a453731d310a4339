#!/bin/sh
# Usage: dist.sh VERSION OS/ARCH...
# Packs the command and the kubectl plugin for each platform into dist/. Go uses
# cgo, which reading NVIDIA GPUs needs, only for the platform that it runs on.
set -eu
go=${GO:-go}
version=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 2' INT TERM
mkdir -p dist

for platform; do
	name=schedkern_${version}_${platform%/*}_${platform#*/}
	mkdir "$work/$name"
	for command in cmd/schedkern cmd/kubectl-schedkern; do
		GOOS=${platform%/*} GOARCH=${platform#*/} \
			"$go" -C "$command" build -trimpath -ldflags "-X main.version=$version" -o "$work/$name/" .
	done
	cp -R LICENSE README.md docs "$work/$name"
	tar -C "$work" -czf "$work/$name.tar.gz" "$name"
	mv "$work/$name.tar.gz" dist/
	echo "dist/$name.tar.gz"
done

//go:build !amd64 || purego

package isa

const widest = Portable

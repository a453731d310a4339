// Package fuzz holds implementations of the kernels to their recorded answers,
// laws and references: this project's own, or a program in any language.
//
// [Check] is a quick, fixed round, and [Campaign] a long search that keeps what
// it finds. The package's tests also have a native fuzz target for each kernel:
//
//	go test -run '^$' -fuzz '^FuzzDrfShare$' ./fuzz
package fuzz

//go:generate go run ./internal/gentargets

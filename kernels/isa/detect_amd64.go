//go:build !purego

package isa

import "golang.org/x/sys/cpu"

var widest = detect()

// detect tests every feature by name, because switching one off with GODEBUG
// does not switch off those that build on it.
func detect() Set {
	x := &cpu.X86
	if !x.HasAVX || !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT {
		return Portable
	}
	if !x.HasAVX512 || !x.HasAVX512F || !x.HasAVX512BW || !x.HasAVX512CD || !x.HasAVX512DQ || !x.HasAVX512VL {
		return AVX2
	}
	return AVX512
}

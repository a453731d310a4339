// Package isa names the instruction sets that kernels have paths for.
//
// A kernel with several paths takes a [Set] when its state is built. All paths
// give the same bits, so only tests and benchmarks need anything but [Best].
// The build tag purego leaves out all assembly, and GODEBUG=cpu.avx2=off or
// cpu.avx512f=off hides a set at run time.
package isa

import (
	"errors"
	"fmt"
)

// A Set is an instruction set.
type Set uint8

// The instruction sets, narrowest first.
const (
	Best     Set = iota // the fastest path that this processor runs
	Portable            // plain Go
	AVX2                // with FMA and BMI2, as in GOAMD64=v3
	AVX512              // F, BW, CD, DQ and VL, as in GOAMD64=v4
)

var names = [...]string{Best: "best", Portable: "portable", AVX2: "avx2", AVX512: "avx512"}

// ErrUnavailable reports a set that this processor or this build cannot run.
var ErrUnavailable = errors.New("instruction set not available")

// String returns the set's name in lower case.
func (s Set) String() string {
	if int(s) < len(names) {
		return names[s]
	}
	return fmt.Sprintf("isa.Set(%d)", uint8(s))
}

// Available lists the sets that run here, from [Portable] up.
func Available() []Set {
	var sets []Set
	for s := Portable; s <= widest; s++ {
		sets = append(sets, s)
	}
	return sets
}

// Resolve turns [Best] into the widest set that runs here, and returns any
// other set unchanged or refuses it with [ErrUnavailable].
func (s Set) Resolve() (Set, error) {
	switch {
	case s == Best:
		return widest, nil
	case s > widest:
		return Portable, fmt.Errorf("%w: %s", ErrUnavailable, s)
	}
	return s, nil
}

package drf

import (
	"math"

	"github.com/schedkern/schedkern/kernels/drf/internal/drfasm"
)

// A Rule is one version of Volcano's arithmetic. The versions differ in what a
// resource adds to a share when the cluster has none of it, and in how far a
// request may overdraw a holding.
type Rule int

const (
	// Volcano2020 is the rule of April 2020, and of the function [NewPool]. Any use
	// of a resource whose total is 0 is a share of at least 1. An overdraft must be
	// below 10 MiB of memory and 10 of anything else, but a request of up to 10 of a
	// resource other than cpu and memory is always allowed.
	Volcano2020 Rule = iota

	// Volcano2026 is the rule of Volcano v1.14. A resource whose total is below 0.1
	// adds to no share, and an overdraft of any resource must be below 0.1.
	Volcano2026
)

// minResource is the least amount that [Volcano2026] tells from nothing.
const minResource = 0.1

// tolerance says how far a request may overdraw a holding of the named resource.
func (rule Rule) tolerance(name string) drfasm.Resource {
	switch {
	case rule == Volcano2026:
		return drfasm.Resource{Epsilon: minResource, Negligible: math.Inf(-1)}
	case name == cpu:
		return drfasm.Resource{Epsilon: 10, Negligible: math.Inf(-1)}
	case name == memory:
		return drfasm.Resource{Epsilon: 10 << 20, Negligible: math.Inf(-1)}
	}
	return drfasm.Resource{Epsilon: 10, Negligible: 10}
}

// counted returns the total that shares are fractions of: +Inf if the resource is skipped.
func (rule Rule) counted(total float64) float64 {
	if rule == Volcano2026 && total < minResource {
		return math.Inf(1)
	}
	return total
}

//go:build !amd64 || purego

package volcanoasm

import "github.com/schedkern/schedkern/kernels/isa"

// Pour offers each open queue its part of the remainder, and sets given to the
// sum of the increases, added in order.
func (round *Round) Pour(_ isa.Set, given, remainder *Quad, entitlements []Entitlement) {
	round.pourPortable(given, remainder, entitlements)
}

// Climb recomputes a present queue from its children, then its parent, and so on.
// It stops before the ancestor until, or after the root if that is -1.
func (t *Tree) Climb(_ isa.Set, from, until int32) { t.climbPortable(from, until) }

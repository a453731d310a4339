package frag

import "math"

// Nodes and pods differ so much that a branch on them is often mispredicted, which
// costs as much as the rest of a measure. These compile to no branch.

func oneIf(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// keepIf returns x or 0.
func keepIf(b bool, x float64) float64 {
	return math.Float64frombits(math.Float64bits(x) & -uint64(oneIf(b)))
}

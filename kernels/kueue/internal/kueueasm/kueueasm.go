// Package kueueasm holds the tables from which package kueue scores nodes, and
// vector routines that score four at a time with the bits of the plain loop.
package kueueasm

//go:generate go run -C ../../../internal/asmgen ./kueue -out ../../kueue/internal/kueueasm/score_amd64.s

// Lanes is the number of nodes in a group. Node i is lane i%Lanes of group i/Lanes.
const Lanes = 4

// Tables are all that a score depends on.
type Tables struct {
	Slots  []Slot
	Groups []Group
	Usages []SlotUsage // by group, then by slot

	// Lendable has a row by resource for each cohort: L of its children, with
	// +Inf for 0, which gives the ratio 0.
	Lendable []float64
}

// A Slot is one flavor of one resource.
type Slot struct {
	Resource int64
	Last     bool // whether it is the resource's last flavor
}

// A Group is four nodes.
type Group struct {
	Weight   [Lanes]float64
	Lendable [Lanes]int // where the parent's row starts; 0 for a root
}

// A SlotUsage is what a group's nodes use of one slot, and their limits there.
type SlotUsage struct {
	Usage [Lanes]int64

	// Limit is the quota, or the greatest int64 for a root and for a node that
	// lacks the slot: nothing exceeds that, so neither needs a test of its own.
	Limit [Lanes]int64
}

// Score is the layout of kueue.Score. The assembly stores it as one vector.
type Score = struct {
	Ratio, Weight float64
	Dominant      int
	Borrowing     bool
}

// Package frag measures GPU fragmentation and places pods so as to lessen it,
// as in Fragmentation Gradient Descent (Weng et al., "Beware of Fragmentation",
// USENIX ATC 2023).
//
// A node's fragmentation is the idle GPU that a pod drawn from a list of
// typical pods could not use. A [Census] makes that list from a history of
// pods, and [NewTable] compiles it. The [Table] then measures a [Node] and
// scores a [Pod] on it, and a [Cluster] does the same for many nodes at once.
// A [Balance] is a score that also sees GPU stranded for lack of CPU.
// [Skyline] and [Bellman] are two other measures of the same waste.
// docs/kernels/frag.md defines them all.
//
// A scheduler passes each cycle's snapshot to [Cluster.Load], or one node at a
// time to [Node.Load]. Neither allocates.
//
// CPU is counted in thousandths of a core, and GPU in thousandths of a device.
//
// # Algorithm
//
// The definition loops over the typical list for every node and every choice of
// GPU. But fragmentation is a sum with one term for each partly used GPU and one
// for the idle ones, and a term depends only on the node's model, its free CPU
// and that free amount. A Table precomputes all such terms, so a measure is a few
// look-ups. They round differently from the loop, so a score that falls within
// the error bound of the next whole number is recomputed by the definition.
//
// # Exactness
//
// The definition sums over the typical list from left to right: the plain
// order. Scores and chosen GPUs are exactly those of the plain order. Amounts
// are within 1e-12·T·max(W, 1) of it and ratios within 1e-12·max(W, 1), where T
// is the node's free GPU and W the sum of the frequencies.
//
// # Goroutines
//
// A Table and a Balance never change and may be shared. A Pod, a Node, a Cluster
// and a Skyline may be shared while no goroutine changes them. A Census and a
// Bellman serve one goroutine at a time.
package frag

import "github.com/schedkern/schedkern/kernels"

// Whole is the size of one GPU, in thousandths.
const Whole = 1000

// Reasons why a pod cannot go on a node. The first that applies is given.
const (
	ErrBadPod   kernels.Refusal = "bad_pod"   // it asks for a part of each of several GPUs
	ErrNoAccess kernels.Refusal = "no_access" // it does not accept the node's model
	ErrNoFit    kernels.Refusal = "no_fit"    // the node lacks the CPU or the GPUs
)

// Reasons why a value cannot be added to [Amounts] or [Ratios].
const (
	ErrBadValue kernels.Refusal = "bad_value"
	ErrBadClass kernels.Refusal = "bad_class"
)

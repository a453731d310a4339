//go:build !amd64 || purego

package volcanoasm

import "github.com/schedkern/schedkern/kernels/isa"

// Pour is one round, for at least one open queue. It offers each its part of the
// remainder, and takes the increases, added in order, from that. It closes the queues
// that want nothing or got nothing, and returns their weight. Done is whether filling
// stops here: nothing that counts remains, or nothing was given.
func (f *Filling) Pour(isa.Set) (closed float64, done bool) { return f.pourPortable() }

// Climb recomputes a present queue from its children, then its parent, and so on.
// It stops before the ancestor until, or after the root if that is -1.
func (t *Tree) Climb(_ isa.Set, from, until int32) { t.climbPortable(from, until) }

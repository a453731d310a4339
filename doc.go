// Package schedkern is a benchmark and fuzzing harness for scheduling kernels:
// the shares, comparators, scores and choices of victims that a cluster
// scheduler's decisions come from. It has no code of its own. Start at
//
//   - [github.com/schedkern/schedkern/props] to test your own scheduler's functions,
//   - [github.com/schedkern/schedkern/kernels] to use ours,
//   - [github.com/schedkern/schedkern/bench/replay] to compare GPU placement policies, or
//   - [github.com/schedkern/schedkern/cmd/schedkern] for the command line.
package schedkern

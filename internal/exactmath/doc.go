// Package exactmath holds elementary functions whose results have the same bits
// on every processor.
//
// Those of package math do not: some are assembly on one architecture and Go on
// another, and the compiler may fuse a product with the sum that follows it,
// which skips a rounding. One bit can decide an order, so the kernels and their
// references call these instead. Every product here that feeds a sum is wrapped
// in float64(...), which the language defines to round.
package exactmath

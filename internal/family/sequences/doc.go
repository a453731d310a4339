// Package sequences drives every kernel that has state through gopter's command
// sequences, against a model that the reference answers from scratch.
//
// It holds only tests. They lie here because the tests of a kernel's own package
// count toward the go.sum of whoever imports it, and would bring gopter with them.
package sequences

// Package laws states each general law of orders, shares, divisions and victims
// once, for the public suites and this project's kernels alike.
//
// A law here returns nil if it holds, and otherwise says what is wrong. Whether it
// applies to a case, and with what tolerance, is for its caller to say.
package laws

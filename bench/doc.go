// Package bench times the kernels against their references.
package bench

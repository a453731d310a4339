// Package volcano points schedkern's law suites at exported functions of Volcano.
// It has only tests, and is a module of its own so that schedkern does not
// depend on Kubernetes.
package volcano

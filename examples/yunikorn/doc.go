// Package yunikorn points schedkern's law suites at exported functions of YuniKorn.
// It has only tests, and is a module of its own so that schedkern does not
// depend on it.
package yunikorn

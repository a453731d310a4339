// Package ptr fills optional fields.
package ptr

// To returns a pointer to a copy of v.
func To[T any](v T) *T { return &v }

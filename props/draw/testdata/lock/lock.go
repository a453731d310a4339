// Package lock stands for a scheduler's own kind of lock.
package lock

// A Lock only notes that it is held.
type Lock struct{ held bool }

func (l *Lock) Lock()   { l.held = true }
func (l *Lock) Unlock() { l.held = false }

// Package atomic stands for go.uber.org/atomic.
package atomic

import "sync/atomic"

// A String hides the type of its value from all but its methods.
type String struct {
	_ [0]func()
	v atomic.Value
}

func (s *String) Store(text string) { s.v.Store(text) }

func (s *String) Load() string {
	text, _ := s.v.Load().(string)
	return text
}

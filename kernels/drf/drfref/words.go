package drfref

import (
	"fmt"
	"slices"
)

// A Status is where a task is in its life.
type Status string

// The statuses. Only tasks with one of the first four hold their request.
const (
	Allocated Status = "allocated"
	Binding   Status = "binding"
	Bound     Status = "bound"
	Running   Status = "running"
	Pending   Status = "pending"
	Pipelined Status = "pipelined"
	Releasing Status = "releasing"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Unknown   Status = "unknown"
)

// UnmarshalText refuses a word that is not a status.
func (s *Status) UnmarshalText(text []byte) error {
	return setWord(s, "status", text,
		Allocated, Binding, Bound, Running, Pending, Pipelined, Releasing, Succeeded, Failed, Unknown)
}

// An Op is a kind of event.
type Op string

// The kinds of event.
const (
	Allocate   Op = "allocate"
	Deallocate Op = "deallocate"
	Reopen     Op = "reopen"
)

// UnmarshalText refuses a word that is not an op.
func (o *Op) UnmarshalText(text []byte) error {
	return setWord(o, "op", text, Allocate, Deallocate, Reopen)
}

func setWord[Word ~string](dst *Word, kind string, text []byte, known ...Word) error {
	if !slices.Contains(known, Word(text)) {
		return fmt.Errorf("unknown %s %q, want one of %v", kind, text, known)
	}
	*dst = Word(text)
	return nil
}

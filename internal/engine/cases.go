package engine

import (
	"iter"

	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
)

// A Case says where one input comes from.
type Case struct {
	Stream *stream.Stream
	Number int    // of a generated case, from 0; otherwise -1
	Saved  *Saved // the saved failure that it replays, if any
}

// Cases picks the generated cases to try: Count of them, numbered First,
// First+Stride and so on. A case depends on Seed, Name and its number alone.
type Cases struct {
	Seed   uint64
	Name   string
	First  int
	Stride int // 0 means 1
	Count  int
}

// All yields the cases.
func (c Cases) All() iter.Seq[Case] {
	return func(yield func(Case) bool) {
		for i := range c.Count {
			number := c.First + i*max(c.Stride, 1)
			if !yield(Case{Stream: stream.Random(c.Seed, c.Name, number), Number: number}) {
				return
			}
		}
	}
}

// One yields the case of a given stream, such as a native fuzzer's bytes.
func One(s *stream.Stream) iter.Seq[Case] {
	return func(yield func(Case) bool) { yield(Case{Stream: s, Number: -1}) }
}

// Source returns the case's stream in the form that generators take.
func (c Case) Source() *draw.Source { return (*draw.Source)(c.Stream) }

// Again returns a case that makes the choices that c has made so far.
func (c Case) Again() Case {
	c.Stream = c.Stream.Replay(c.Stream.Choices())
	return c
}

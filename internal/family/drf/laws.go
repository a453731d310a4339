package drf

import (
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/props/draw"
)

// The laws that several kernels share.
const (
	zeroPaddingName = "drf.zero_padding"
	zeroPaddingSays = "An explicit 0 in any vector but a total or a node changes no answer."
	unknownJobsName = "drf.unknown_jobs"
	unknownJobsSays = "Tasks of an unknown job change nothing for the others."
)

// zeroPadding is the law that absent amounts are 0, on the inputs that have a fixed
// answer. pad copies an input with the given function applied to each vector that
// is not a total or a node.
func zeroPadding[In, Out any](fixed func(In) bool, names func(In) []string, pad func(In, func(resources) resources) In) family.Law[In, Out] {
	check := func(t *family.Trial[In, Out]) error {
		t.Assume(fixed(t.In))
		zeros := drawZeros(t.Draw(), names(t.In))
		return t.SameOn("with zeros written out", pad(t.In, func(v resources) resources { return sum(v, zeros) }))
	}
	return family.Law[In, Out]{Name: zeroPaddingName, Says: zeroPaddingSays, Check: check, OnRefusal: true}
}

// drawZeros draws a vector of zeros, for some of names and some other resources.
func drawZeros(s *draw.Source, names []string) resources {
	return draw.Map(s, append(names, cpu, memory, "unlisted"), func(string) float64 { return 0 })
}

// unknownID returns an id that is longer than, and so differs from, all known ones.
func unknownID[T any](known map[string]T) string {
	id := "stranger"
	for other := range known {
		for len(id) <= len(other) {
			id += "?"
		}
	}
	return id
}

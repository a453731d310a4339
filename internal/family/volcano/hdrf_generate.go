package volcano

import (
	"maps"
	"math"

	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
	"github.com/schedkern/schedkern/props/draw"
)

const mostHeld = volcano.MaxHierarchyAmount

func drawHDRF(s *draw.Source) hdrfIn {
	total, resources := drawTotal(s, mostHeld)
	// In an even case the queues hold much the same, so that weights decide.
	even := s.Chance(0.3)
	in := hdrfIn{Total: total, Queues: drawQueues(s, even)}
	var first volcanoref.Resources
	in.Jobs = draw.List(s, 1, longest(resources), func(j int) volcanoref.Job {
		job := volcanoref.Job{Queue: s.Index(len(in.Queues))}
		job.Allocated = draw.Map(s, resources, func(string) int64 { return s.Int64(0, mostHeld) })
		if j == 0 {
			first = job.Allocated
		}
		if s.Chance(0.9) && even {
			job.Queue, job.Allocated = len(in.Queues)-1-j%len(in.Queues), maps.Clone(first)
		}
		job.Request = drawRequest(s, resources, job.Allocated)
		return job
	})
	if s.Chance(0.6) {
		makeRoom(s, in, resources)
	}
	in.Pairs = draw.List(s, 0, 300, func(int) [2]int { return [2]int{drawPresent(s, in), drawPresent(s, in)} })
	return in
}

func drawQueues(s *draw.Source, even bool) []volcanoref.Queue {
	const anywhere, flat, deep = 0, 1, 2
	shape, step := draw.OneOf(s, anywhere, flat, anywhere, deep), draw.OneOf(s, 1, 0.25, 0x1p-30, 0x1p-52)
	weight := func() float64 {
		if even {
			return 1 + float64(float64(s.Index(4))*step)
		}
		return drawWeight(s)
	}
	below := draw.List(s, 0, 300, func(i int) volcanoref.Queue {
		parent := s.Index(i + 1)
		if s.Chance(0.8) {
			parent = [...]int{anywhere: parent, flat: 0, deep: i}[shape]
		}
		return volcanoref.Queue{Parent: parent, Weight: weight()}
	})
	return append([]volcanoref.Queue{{Parent: -1, Weight: weight()}}, below...)
}

func drawWeight(s *draw.Source) float64 {
	return s.Float(0, draw.OneOf(s, 1, 4, 4, 100, math.MaxFloat64))
}

// drawRequest mostly asks for more than the job holds, in every resource but one
// at most. Independent amounts would saturate nearly every job that has several.
func drawRequest(s *draw.Source, resources []string, held volcanoref.Resources) volcanoref.Resources {
	independent, met := s.Chance(0.15), s.Index(3*len(resources)+1)
	return draw.Map(s, resources, func(r string) int64 {
		amount := s.Int64(0, mostHeld)
		switch {
		case independent:
			return amount
		case met < len(resources) && r == resources[met]:
			return held[r]
		}
		return min(held[r]+1+amount, mostHeld)
	})
}

// makeRoom raises the totals above what the jobs hold, except that it may leave
// one resource used up exactly.
func makeRoom(s *draw.Source, in hdrfIn, resources []string) {
	usedUp := s.Index(3*len(resources) + 1)
	for i, r := range resources {
		total := in.Total[r] + 1
		if i == usedUp {
			total = 0
		}
		for _, job := range in.Jobs {
			total = min(total+job.Allocated[r], mostHeld)
		}
		in.Total[r] = total
	}
}

// drawPresent draws the queue of a job, or one above it.
func drawPresent(s *draw.Source, in hdrfIn) int {
	q := in.Jobs[s.Index(len(in.Jobs))].Queue
	for up := draw.OneOf(s, 0, 0, 0, 1, 2); up > 0 && in.Queues[q].Parent > 0; up-- {
		q = in.Queues[q].Parent
	}
	return q
}

package volcano_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
)

// named gives a dense vector the names "0", "1", and so on.
func named(v []int64) volcanoref.Resources {
	out := make(volcanoref.Resources)
	for r, amount := range v {
		out[strconv.Itoa(r)] = amount
	}
	return out
}

// A snapshot is the plain state from which a Hierarchy is built.
type snapshot struct {
	total  []int64
	queues []volcano.Queue
	jobs   []volcano.Job
}

// randomVector draws amounts of up to most units, a third of them 0.
func randomVector(rng *rand.Rand, width int, most, unit int64) []int64 {
	v := make([]int64, width)
	for r := range v {
		if rng.IntN(3) > 0 {
			v[r] = rng.Int64N(most+1) * unit
		}
	}
	return v
}

// randomSnapshot draws totals near what the jobs hold, so that events often
// exhaust a resource or free it.
func randomSnapshot(rng *rand.Rand, width int, unit int64) snapshot {
	c := snapshot{total: make([]int64, width), queues: []volcano.Queue{{Parent: -1}}}
	for i := range rng.IntN(10) {
		c.queues = append(c.queues, volcano.Queue{Parent: rng.IntN(i + 1), Weight: float64(rng.IntN(8)) / 2})
	}
	for range 1 + rng.IntN(10) {
		job := volcano.Job{Queue: rng.IntN(len(c.queues)), Allocated: randomVector(rng, width, 4, unit), Request: randomVector(rng, width, 16, unit)}
		c.jobs = append(c.jobs, job)
		for r := range c.total {
			c.total[r] = min(c.total[r]+job.Allocated[r]+rng.Int64N(3)*unit, volcano.MaxHierarchyAmount)
		}
	}
	return c
}

// randomEvent applies one event to both h and c. It reports whether h refused
// it, which h must do exactly if a holding would leave its range.
func (c snapshot) randomEvent(t *testing.T, rng *rand.Rand, h *volcano.Hierarchy, unit int64) (refused bool) {
	j := rng.IntN(len(c.jobs))
	job, amounts := &c.jobs[j], make([]int64, len(c.total))
	for range 2 {
		amounts[rng.IntN(len(amounts))] = rng.Int64N(3) * unit
	}
	apply, sign := h.Deallocate, int64(-1)
	switch rng.IntN(7) {
	case 0:
		job.Request = randomVector(rng, len(c.total), 16, unit)
		if err := h.SetRequest(j, job.Request); err != nil {
			t.Fatal(err)
		}
		return false
	case 1, 2:
		apply, sign = h.Allocate, 1
	}
	after := slices.Clone(job.Allocated)
	for r := range after {
		after[r] += sign * amounts[r]
	}
	var want error = kernels.ErrOutOfRange
	if slices.Min(after) >= 0 && slices.Max(after) <= volcano.MaxHierarchyAmount {
		job.Allocated, want = after, nil
	}
	if err := apply(j, amounts); !errors.Is(err, want) {
		t.Fatalf("event leading to %v: got %v, want %v", after, err, want)
	}
	return want != nil
}

// check holds every answer of h to the reference's for c, bit for bit.
func (c snapshot) check(t *testing.T, h *volcano.Hierarchy) {
	in := volcanoref.HDRFIn{Total: named(c.total)}
	var got volcanoref.HDRFOut
	for i, q := range c.queues {
		in.Queues = append(in.Queues, volcanoref.Queue(q))
		got.Share, got.Saturated = append(got.Share, h.QueueShare(i)), append(got.Saturated, h.QueueSaturated(i))
	}
	for j, job := range c.jobs {
		in.Jobs = append(in.Jobs, volcanoref.Job{Queue: job.Queue, Allocated: named(job.Allocated), Request: named(job.Request)})
		in.Pairs = append(in.Pairs, [2]int{job.Queue, c.jobs[j/2].Queue})
		order, err := h.CompareQueues(job.Queue, c.jobs[j/2].Queue)
		if err != nil {
			t.Fatal(err)
		}
		got.JobSaturated, got.Order = append(got.JobSaturated, h.JobSaturated(j)), append(got.Order, order)
	}
	want, err := volcanoref.HDRF(in)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got.Share, want.Share) || !slices.Equal(got.Saturated, want.Saturated) ||
		!slices.Equal(got.JobSaturated, want.JobSaturated) || !slices.Equal(got.Order, want.Order) {
		t.Fatalf("state %+v (-reference +incremental):\n%s", in, cmp.Diff(want, got))
	}
}

func (c snapshot) exhausted() (columns uint64) {
	for r, left := range c.total {
		for _, job := range c.jobs {
			left -= job.Allocated[r]
		}
		if left <= 0 {
			columns |= 1 << r
		}
	}
	return columns
}

func TestEventsEqualRecomputation(t *testing.T) {
	var hierarchies []*volcano.Hierarchy // kept throughout, so that Reset has old state to clear
	for _, set := range []isa.Set{isa.Portable, isa.Best} {
		hierarchies = append(hierarchies, mustBuild(t, snapshot{queues: []volcano.Queue{{Parent: -1}}, jobs: make([]volcano.Job, 1)}, set))
	}
	refusals, flips := 0, 0
	for seed := range uint64(24) {
		rng, h := rand.New(rand.NewPCG(seed, 0)), hierarchies[(seed+seed/6)%2]
		width := []int{1, 2, 4, 5, 9, 3}[seed%6]
		unit := []int64{1, 1000, 1<<49 - 1, 1 << 49}[seed/6]
		if seed == 5 {
			width = kernels.MaxResources
		}
		c := randomSnapshot(rng, width, unit)
		if err := h.Reset(c.total, c.queues, c.jobs); err != nil {
			t.Fatal(err)
		}
		for range 1000 {
			before := c.exhausted()
			if c.randomEvent(t, rng, h, unit) {
				refusals++
			}
			if c.exhausted() != before {
				flips++
			}
			c.check(t, h)
		}
	}
	if refusals < 500 || flips < 500 {
		t.Errorf("only %d refusals and %d changes of the exhausted resources", refusals, flips)
	}
}

func TestHoldingsPast64Bits(t *testing.T) {
	const most = volcano.MaxHierarchyAmount
	// 2,048 full jobs hold 2⁶⁴, which a 64-bit sum would take for nothing.
	c := snapshot{total: []int64{most}, queues: []volcano.Queue{{Parent: -1}}}
	c.jobs = slices.Repeat([]volcano.Job{{Allocated: []int64{most}}}, 2048)
	c.jobs = append(c.jobs, volcano.Job{Allocated: []int64{1}, Request: []int64{2}})
	h := mustBuild(t, c, isa.Best)
	c.check(t, h)
	for j := range 2048 {
		if !h.JobSaturated(2048) {
			t.Fatalf("not exhausted while %d jobs hold the whole total each", 2048-j)
		}
		if err := h.Deallocate(j, []int64{most}); err != nil {
			t.Fatal(err)
		}
	}
	if h.JobSaturated(2048) {
		t.Error("still exhausted after every release")
	}
}

func TestBadEventsChangeNothing(t *testing.T) {
	c := randomSnapshot(rand.New(rand.NewPCG(1, 1)), 2, 1)
	h := mustBuild(t, c, isa.Best)
	for name, event := range map[string]func(int, []int64) error{"Allocate": h.Allocate, "Deallocate": h.Deallocate, "SetRequest": h.SetRequest} {
		for _, bad := range []struct {
			job     int
			amounts []int64
		}{
			{-1, nil}, {len(c.jobs), nil}, {0, []int64{0}}, {0, []int64{0, 0, 0}},
			{0, []int64{1, -1}}, {0, []int64{1, volcano.MaxHierarchyAmount + 1}},
		} {
			if err := event(bad.job, bad.amounts); !errors.Is(err, kernels.ErrOutOfRange) {
				t.Errorf("%s(%d, %v): got %v", name, bad.job, bad.amounts, err)
			}
			c.check(t, h)
		}
		if err := event(0, nil); err != nil {
			t.Errorf("%s of an empty vector: %v", name, err)
		}
		if err := h.SetRequest(0, c.jobs[0].Request); err != nil {
			t.Fatal(err)
		}
	}
}

func TestHierarchyDoesNotAllocate(t *testing.T) {
	c := randomSnapshot(rand.New(rand.NewPCG(2, 2)), 5, 1)
	h, q := mustBuild(t, c, isa.Best), c.jobs[0].Queue
	allocs := testing.AllocsPerRun(10, func() {
		_, err := h.CompareQueues(0, q)
		if err := errors.Join(err, h.Allocate(0, c.total), h.SetRequest(0, c.total), h.Deallocate(0, c.total), h.Reset(c.total, c.queues, c.jobs)); err != nil {
			t.Fatal(err)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func mustBuild(t *testing.T, c snapshot, set isa.Set) *volcano.Hierarchy {
	t.Helper()
	h, err := volcano.NewHierarchy(c.total, c.queues, c.jobs, set)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

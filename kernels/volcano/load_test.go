package volcano_test

import (
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/volcano"
)

// items gives the list, and io.EOF past its end.
func items[T any](list ...T) func(int) (T, error) {
	return func(i int) (item T, err error) {
		if i >= len(list) {
			return item, io.EOF
		}
		return list[i], nil
	}
}

func wantRefusal(t *testing.T, got, want error, text string) {
	t.Helper()
	if !errors.Is(got, want) || !strings.Contains(got.Error(), text) {
		t.Errorf("error %v, want %v with %q", got, want, text)
	}
}

// wantEmpty calls every method that does not load.
func wantEmpty(t *testing.T, h *volcano.Hierarchy) {
	t.Helper()
	if h.Present(0) || h.QueueShare(0) != 0 || h.QueueSaturated(0) || h.JobSaturated(0) {
		t.Error("index 0 has an answer")
	}
	for _, err := range []error{
		check.Err(h.CompareQueues(0, 0)), h.Allocate(0, nil), h.Deallocate(0, nil), h.SetRequest(0, nil),
		h.SetJob(0, volcano.Job{}), h.SetQueue(0, volcano.Queue{Parent: -1}),
	} {
		check.Is(t, "index 0", err, kernels.ErrOutOfRange)
	}
}

func TestZeroValues(t *testing.T) {
	wantEmpty(t, new(volcano.Hierarchy))
	check.Is(t, "Load", new(volcano.Hierarchy).Load(nil, 0, nil, 0, nil), nil)
	check.Is(t, "Reset", new(volcano.Hierarchy).Reset(nil, nil, nil), kernels.ErrOutOfRange)

	var d volcano.Divider
	check.Is(t, "Set", d.Set(0, volcano.Claim{}), kernels.ErrOutOfRange)
	check.Is(t, "a total", check.Err(d.AppendDeserved(nil, []int64{1})), kernels.ErrOutOfRange)
	check.Is(t, "a request", d.Load(1, items(volcano.Claim{Request: []int64{1}})), kernels.ErrOutOfRange)
	check.Is(t, "no columns", errors.Join(d.Reset([]volcano.Claim{{Weight: 1}}), check.Err(d.AppendDeserved(nil, nil))), nil)
}

func TestRefusedLoadEmptiesTheHierarchy(t *testing.T) {
	root, job := volcano.Queue{Parent: -1}, volcano.Job{Allocated: []int64{1}, Request: []int64{1}}
	for _, c := range []struct {
		total        int64
		queues, jobs int
		want         error
		text         string
	}{
		{1, 2, 1, kernels.ErrOutOfRange, "queue 1"},
		{1, 1, 2, io.EOF, "job 1"},
		{1, 0, 1, kernels.ErrOutOfRange, "job 0"},
		{1, 1, -1, kernels.ErrOutOfRange, "-1 jobs"},
		{-1, 1, 1, kernels.ErrOutOfRange, "total"},
		{1, kernels.MaxItems + 1, 1, kernels.ErrTooLarge, "MaxItems"},
	} {
		h := mustBuild(t, snapshot{[]int64{1}, []volcano.Queue{root}, []volcano.Job{job}}, isa.Best)
		wantRefusal(t, h.Load([]int64{c.total}, c.queues, items(root, root), c.jobs, items(job)), c.want, c.text)
		wantEmpty(t, h)
	}
}

func TestLoadWithoutJobs(t *testing.T) {
	h := mustBuild(t, randomSnapshot(rand.New(rand.NewPCG(3, 3)), 2, 1), isa.Best)
	if err := h.Load([]int64{1}, 2, items(volcano.Queue{Parent: -1}, volcano.Queue{}), 0, nil); err != nil || h.Present(0) || h.Present(1) {
		t.Errorf("a queue is present: %v", err)
	}
}

func TestRefusedLoadEmptiesTheDivider(t *testing.T) {
	heavy := volcano.Claim{Weight: math.MaxInt32, Request: []int64{1}}
	for _, c := range []struct {
		claims int
		list   []volcano.Claim
		want   error
		text   string
	}{
		{2, []volcano.Claim{heavy}, io.EOF, "queue 1"},
		{2, []volcano.Claim{heavy, {Weight: 1}}, kernels.ErrOutOfRange, "queue 1"},
		{-1, nil, kernels.ErrOutOfRange, "-1 queues"},
	} {
		d := mustDivider(t, []volcano.Claim{heavy, {}}, isa.Best, "cpu")
		check.Is(t, "the same weight again", d.Set(0, heavy), nil)
		check.Is(t, "more weight", d.Set(1, volcano.Claim{Weight: 1}), kernels.ErrOutOfRange)
		wantRefusal(t, d.Load(c.claims, items(c.list...)), c.want, c.text)
		if got, err := d.AppendDeserved(nil, []int64{1}); len(got) > 0 || err != nil {
			t.Errorf("%s: it answers %v, %v", c.text, got, err)
		}
	}
}

func TestLoadCapability(t *testing.T) {
	columns := check.Must(resource.NewColumns("cpu", "gpu", "pods"))
	got, err := volcano.LoadCapability([]int64{7}, columns, map[string]float32{"gpu": 0, "pods": 3})
	if err != nil || !slices.Equal(got, []int64{volcano.Unlimited, 0, 3}) {
		t.Errorf("got %v, %v", got, err)
	}
	check.Is(t, "an unknown name", check.Err(volcano.LoadCapability(got, columns, map[string]int{"ssd": 1})), kernels.ErrOutOfRange)
}

func TestLoadOfOtherSnapshots(t *testing.T) {
	var h volcano.Hierarchy
	d, deserved := mustDivider(t, nil, isa.Best, "0", "1", "2", "3", "4"), make([]float64, 0, 50)
	load := func(c snapshot) error {
		return errors.Join(
			h.Load(c.total, len(c.queues), func(i int) (volcano.Queue, error) { return c.queues[i], nil },
				len(c.jobs), func(j int) (volcano.Job, error) { return c.jobs[j], nil }),
			h.SetJob(0, c.jobs[0]), h.SetQueue(0, c.queues[0]),
			d.Load(len(c.jobs), func(j int) (volcano.Claim, error) { return volcano.Claim{Weight: 1, Request: c.jobs[j].Request}, nil }),
			check.Err(d.AppendDeserved(deserved, c.total)),
		)
	}
	var snapshots []snapshot
	for seed := range uint64(200) {
		c := randomSnapshot(rand.New(rand.NewPCG(seed, 4)), 5, 1)
		check.Is(t, "Load", load(c), nil)
		c.check(t, &h)
		snapshots = append(snapshots, c)
	}
	allocs := testing.AllocsPerRun(1, func() {
		for _, c := range snapshots {
			check.Is(t, "Load", load(c), nil)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

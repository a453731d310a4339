package apex_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/apex"
	"github.com/schedkern/schedkern/kernels/apex/apexref"
	"github.com/schedkern/schedkern/kernels/internal/check"
)

func withMemory(free int64) apex.Report {
	return apex.Report{Running: true, Capacity: apex.Resources{Memory: free}}
}

func newCluster(t *testing.T, free ...int64) *apex.Cluster {
	c := check.Must(apex.NewCluster(len(free)))
	for host, memory := range free {
		check.Is(t, "Report", c.Report(host, withMemory(memory)), nil)
	}
	return c
}

func wantHost(t *testing.T, p *apex.Placer, id string, want int) {
	t.Helper()
	if got := check.Must(p.Place(p.Index(id))); got.Host != want {
		t.Errorf("%s is placed at %v, want host %d", id, got, want)
	}
}

func TestForgetPins(t *testing.T) {
	cluster, one := newCluster(t, 0, 2, 2, 2), apex.Resources{Memory: 1}
	p := check.Must(apex.NewPlacer(cluster, apex.Plan{
		Containers: []apex.Container{
			{ID: "a", Need: one, Groups: []string{"g"}},
			{ID: "mate", Need: one, Groups: []string{"g"}},
			{ID: "peer", Need: one},
		},
		Requested: map[string]int{"g": 3},
		Strict:    [][]string{{"a", "peer"}},
	}))
	check.Is(t, "Report", cluster.Report(3, withMemory(1)), nil)
	wantHost(t, p, "a", 1)
	check.Is(t, "Report", cluster.Report(3, withMemory(2)), nil)
	wantHost(t, p, "mate", 1)

	p.ForgetPins()
	wantHost(t, p, "peer", 2) // a is still on host 1
	wantHost(t, p, "mate", 3) // the requested host has its chance again

	p.Reset()
	wantHost(t, p, "peer", 1)
}

// Free amounts and needs lie on both sides of every step in the cluster's index.
func TestFirstFitFollowsReports(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	amount := func() int64 { return min(max((4+r.Int64N(4))<<r.IntN(31)>>2+r.Int64N(3)-1, 0), math.MaxInt32) }
	vector := func() apex.Resources { return apex.Resources{Memory: amount(), VCores: amount()} }
	var plan apex.Plan
	for i := range 500 {
		group := strconv.Itoa(i)
		plan.Containers = append(plan.Containers, apex.Container{ID: group, Need: vector(), Groups: []string{group, group}})
	}
	reports := make([]apex.Report, 200)
	cluster := check.Must(apex.NewCluster(len(reports)))
	p := check.Must(apex.NewPlacer(cluster, plan))
	for step := range 20_000 {
		host, container := r.IntN(len(reports)), r.IntN(len(plan.Containers))
		reports[host] = apex.Report{Running: r.IntN(10) < step/500%10, Capacity: vector(), Used: apex.Resources{Memory: r.Int64N(2)}}
		check.Is(t, "Report", cluster.Report(host, reports[host]), nil)
		need := plan.Containers[container].Need
		p.Reset()
		wantHost(t, p, strconv.Itoa(container), slices.IndexFunc(reports, func(h apex.Report) bool {
			return h.Running && h.Capacity.Memory-h.Used.Memory >= need.Memory && h.Capacity.VCores >= need.VCores
		}))
	}
}

func TestRefusals(t *testing.T) {
	cluster := newCluster(t, 1)
	plan := func(p apex.Plan) error { return check.Err(apex.NewPlacer(cluster, p)) }
	pair := []apex.Container{{ID: "a", Groups: []string{"g"}}, {ID: "b", Groups: []string{"g"}}}
	for _, c := range []struct {
		name      string
		got, want error
	}{
		{"-1 hosts", check.Err(apex.NewCluster(-1)), kernels.ErrOutOfRange},
		{"no cluster", check.Err(apex.NewPlacer(nil, apex.Plan{})), kernels.ErrOutOfRange},
		{"no placer", check.Err(apex.NewPendingList(nil)), kernels.ErrOutOfRange},
		{"report on host -1", cluster.Report(-1, withMemory(0)), kernels.ErrOutOfRange},
		{"report on host 1", cluster.Report(1, withMemory(0)), kernels.ErrOutOfRange},
		{"capacity of 2^31", cluster.Report(0, apex.Report{Capacity: apex.Resources{VCores: 1 << 31}}), kernels.ErrOutOfRange},
		{"negative use", cluster.Report(0, apex.Report{Used: apex.Resources{Memory: -1}}), kernels.ErrOutOfRange},
		{"request for host 1", plan(apex.Plan{Requested: map[string]int{"g": 1}}), kernels.ErrOutOfRange},
		{"repeated id", plan(apex.Plan{Containers: make([]apex.Container, 2)}), apex.ErrDuplicateContainer},
		{"unknown peer", plan(apex.Plan{Preferred: [][]string{{"a"}}}), apex.ErrUnknownContainer},
		{"strict mates", plan(apex.Plan{Containers: pair, Strict: [][]string{{"a", "b"}}}), apex.ErrConflictingConstraints},
	} {
		check.Is(t, c.name, c.got, c.want)
	}
	wantHost(t, check.Must(apex.NewPlacer(cluster, apex.Plan{Containers: pair})), "a", 0)
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		name    string
		limit   int
		atLimit error
		try     func(n int) error
	}{
		{"MaxNodes", kernels.MaxNodes, nil, func(n int) error { return check.Err(apex.NewCluster(n)) }},
		{"MaxNodes", kernels.MaxNodes, nil, func(n int) error { return check.Err(apex.NewBlacklist(make([]string, n))) }},
		{"MaxNodes", kernels.MaxNodes, nil, func(n int) error {
			return check.Err(apexref.NodesExcept(apexref.NodesExceptIn{Hosts: make([]string, n)}))
		}},
		{"MaxItems", kernels.MaxItems, apex.ErrDuplicateContainer, func(n int) error {
			return check.Err(apex.NewPlacer(newCluster(t), apex.Plan{Containers: make([]apex.Container, n)}))
		}},
	} {
		check.Is(t, "at "+c.name, c.try(c.limit), c.atLimit)
		wantLimit(t, c.name, c.try(c.limit+1))
	}
}

func TestUpdatesDoNotAllocate(t *testing.T) {
	cluster, plan := newCluster(t, 1, 1, 1), apex.Plan{Strict: [][]string{{"a", "b"}}, Preferred: [][]string{{"a", "b", "c", "d"}}}
	for _, id := range plan.Preferred[0] {
		plan.Containers = append(plan.Containers, apex.Container{ID: id, Need: apex.Resources{Memory: 1}})
	}
	placer := check.Must(apex.NewPlacer(cluster, plan))
	pending := check.Must(apex.NewPendingList(placer))
	reissues, requests := make([]apex.Reissue, 0, 4), make([]apex.Request, 0, 4)
	blacklist, except, names := check.Must(apex.NewBlacklist([]string{"a:1", "b"})), []string{"a"}, make([]string, 0, 2)
	allocs := testing.AllocsPerRun(1, func() {
		pending.Reset()
		placer.ForgetPins()
		for c := range plan.Containers {
			check.Must(pending.Issue(c, 0))
		}
		_, _ = pending.Grant(0), cluster.Report(0, withMemory(0))
		reissues = check.Must(pending.AppendReissues(reissues[:0], apex.Timeout+1))
		requests = pending.AppendRequests(requests[:0])
		names = blacklist.AppendExcept(names[:0], except)
	})
	if allocs != 0 || len(reissues) == 0 {
		t.Errorf("%v allocations, with %d requests repeated", allocs, len(reissues))
	}
}

package apex_test

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/apex"
	"github.com/schedkern/schedkern/kernels/internal/check"
)

// loadHosts loads n hosts, of which those from the first roomy one have memory.
func loadHosts(c *apex.Cluster, n, roomy int) error {
	return c.Load(n, func(host int) (running bool, capacity, used apex.Resources, err error) {
		return true, apex.Resources{Memory: int64(min(max(host-roomy+1, 0), 1))}, used, nil
	})
}

// loadApart loads a container for each id, in a group of its own and in strict lists of a size.
func loadApart(p *apex.Placer, c *apex.Cluster, ids []string, size int) error {
	return p.Load(c, nil,
		len(ids), func(i int) (string, apex.Resources, int, []string, error) {
			return ids[i], apex.Resources{Memory: 1}, 0, ids[i : i+1], nil
		},
		len(ids)/size, func(i int) (apex.Peers, error) { return apex.Peers{IDs: ids[i*size:][:size], Strict: true}, nil })
}

func wantNoContainers(t *testing.T, p *apex.Placer, l *apex.PendingList) {
	t.Helper()
	for _, err := range []error{check.Err(p.Place(0)), check.Err(l.Issue(0, 0)), l.Grant(0)} {
		check.Is(t, "container 0", err, apex.ErrUnknownContainer)
	}
	if reissues, err := l.AppendReissues(nil, 99); p.Index("a") != -1 || len(reissues)+len(l.AppendRequests(nil)) > 0 || err != nil {
		t.Errorf("index %d, reissues %v (%v), requests %v", p.Index("a"), reissues, err, l.AppendRequests(nil))
	}
	p.ForgetPins()
	p.SetStepLimit(apex.MaxSteps)
	p.Reset()
	l.Reset()
}

func TestZeroValues(t *testing.T) {
	var (
		cluster apex.Cluster
		placer  apex.Placer
	)
	wantNoContainers(t, &placer, new(apex.PendingList))
	check.Is(t, "Report", cluster.Report(0, apex.Report{}), kernels.ErrOutOfRange)
	check.Is(t, "Load", loadApart(&placer, &cluster, []string{"a", "b"}, 2), nil)
	wantHost(t, &placer, "a", -1)
	if names := new(apex.Blacklist).AppendExcept(nil, []string{"a"}); names != nil {
		t.Errorf("blacklist %v", names)
	}
}

func TestRefusedLoadLeavesNoHosts(t *testing.T) {
	for _, fail := range []error{nil, io.EOF} {
		cluster, placer := newCluster(t, 1, 1, 1), new(apex.Placer)
		check.Is(t, "Load", loadApart(placer, cluster, []string{"a", "b"}, 2), nil)
		wantHost(t, placer, "a", 0)
		err := cluster.Load(3, func(host int) (running bool, capacity, used apex.Resources, err error) {
			return true, apex.Resources{Memory: 1 - int64(host)}, used, []error{nil, nil, fail}[host]
		})
		if err == nil || errors.Is(err, kernels.ErrOutOfRange) != (fail == nil) || !strings.Contains(err.Error(), "host 2") {
			t.Errorf("error %v", err)
		}
		check.Is(t, "Report", cluster.Report(0, apex.Report{}), kernels.ErrOutOfRange)
		wantHost(t, placer, "a", -1)
		wantHost(t, placer, "b", -1)
	}
}

func TestRefusedLoadLeavesNoContainers(t *testing.T) {
	cluster, placer := newCluster(t, 1, 1), new(apex.Placer)
	pending := check.Must(apex.NewPendingList(placer))
	container := func(int) (string, apex.Resources, int, []string, error) { return "a", apex.Resources{}, 0, nil, nil }
	noContainer := func(int) (string, apex.Resources, int, []string, error) { return "", apex.Resources{}, 0, nil, io.EOF }
	noList := func(int) (apex.Peers, error) { return apex.Peers{}, io.EOF }
	for _, c := range []struct {
		load  func() error
		want  error
		named string
	}{
		{func() error { return placer.Load(cluster, nil, 2, container, 0, nil) }, apex.ErrDuplicateContainer, `"a"`},
		{func() error { return placer.Load(cluster, nil, 1, noContainer, 0, nil) }, io.EOF, "container 0"},
		{func() error { return placer.Load(cluster, nil, 1, container, 1, noList) }, io.EOF, "list 0"},
		{func() error { return placer.Load(cluster, nil, -1, nil, 0, nil) }, kernels.ErrOutOfRange, "-1 containers"},
		{func() error { return placer.Load(cluster, nil, 0, nil, -1, nil) }, kernels.ErrOutOfRange, "-1 lists"},
	} {
		check.Is(t, "Load", loadApart(placer, cluster, []string{"a", "b"}, 2), nil)
		check.Must(pending.Issue(1, 0))
		if err := c.load(); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.named) {
			t.Errorf("error %v, want %v for %s", err, c.want, c.named)
		}
		wantNoContainers(t, placer, pending)
	}
}

func TestPlacerFollowsALoadOfItsCluster(t *testing.T) {
	_, ids := numbered(20) // a long list, whose memory is for the first size of the cluster
	cluster, placer := new(apex.Cluster), new(apex.Placer)
	check.Is(t, "Load", errors.Join(loadHosts(cluster, 10, 0), loadApart(placer, cluster, ids, 20)), nil)
	wantHost(t, placer, "0", 0)
	check.Is(t, "Load", loadHosts(cluster, 9000, 8000), nil)
	wantHost(t, placer, "1", 8000)
	wantHost(t, placer, "2", 8001)
	check.Is(t, "Load", loadHosts(cluster, 10, 0), nil)
	wantHost(t, placer, "2", 1)
}

func TestLoadKeepsTheStepLimit(t *testing.T) {
	cluster, placer := newCluster(t, 1, 1), new(apex.Placer)
	placer.SetStepLimit(0)
	for range 2 {
		check.Is(t, "Load", loadApart(placer, cluster, []string{"a"}, 1), nil)
		check.Must(placer.Place(0))
		wantLimit(t, "MaxSteps", check.Err(placer.Place(0)))
	}
}

func TestNeedsPastAnyHost(t *testing.T) {
	const most = 1<<31 - 1
	for members, want := range []int{1: 0, 2: -1, 3: -1} {
		var plan apex.Plan
		for i := range members {
			plan.Containers = append(plan.Containers, apex.Container{ID: strconv.Itoa(i), Need: apex.Resources{Memory: most}, Groups: []string{"g", "g"}})
		}
		if members > 0 {
			wantHost(t, check.Must(apex.NewPlacer(newCluster(t, most), plan)), "0", want)
		}
	}
}

// The placers index the blocks of the cluster as they go. Run it with -race.
func TestPlacersShareALoadedCluster(t *testing.T) {
	_, ids := numbered(300)
	cluster := new(apex.Cluster)
	check.Is(t, "Load", loadHosts(cluster, 400, 100), nil)
	var placers sync.WaitGroup
	for range 4 {
		placers.Go(func() {
			var p apex.Placer
			check.Is(t, "Load", loadApart(&p, cluster, ids, len(ids)), nil)
			for i, id := range ids {
				wantHost(t, &p, id, 100+i)
			}
		})
	}
	placers.Wait()
}

func TestLoadingAgainDoesNotAllocate(t *testing.T) {
	_, ids := numbered(600)
	cluster, placer, size := new(apex.Cluster), new(apex.Placer), 2
	pending := check.Must(apex.NewPendingList(placer))
	allocations := testing.AllocsPerRun(1, func() {
		for _, n := range []int{200, 0, 600} {
			check.Is(t, "Load", errors.Join(loadHosts(cluster, 2*n, n/size), loadApart(placer, cluster, ids[:n], size)), nil)
			for i := range n {
				check.Must(pending.Issue(i, 0))
			}
		}
		slices.Reverse(ids)
		size = 10
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

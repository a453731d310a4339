package storm_test

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/storm"
)

// loaders has one of each type that loads.
type loaders struct {
	ranker   *storm.Ranker
	cluster  *storm.Cluster
	topology *storm.Topology
}

func newLoaders() loaders {
	cpu := check.Must(storm.NewColumns("cpu"))
	return loaders{check.Must(storm.NewRanker(cpu, nil, isa.Best)), check.Must(storm.NewCluster(cpu, nil, isa.Best)), check.Must(storm.NewTopology(cpu, nil))}
}

// load gives each an item for every id, the cluster in racks of perRack.
func (l loaders) load(ids []string, perRack int, vector func(i int) ([]float64, error)) [3]error {
	return [3]error{
		l.ranker.Load(len(ids), func(i int) (storm.Object, error) {
			v, err := vector(i)
			return storm.Object{ID: ids[i], Available: v}, err
		}),
		l.cluster.Load(len(ids)/perRack, func(r int) (string, int, error) { return ids[r], perRack, nil }, func(r, i int) (storm.Node, error) {
			v, err := vector(r*perRack + i)
			return storm.Node{ID: ids[r*perRack+i], Capacity: v}, err
		}),
		l.topology.Load(len(ids), func(i int) (storm.Component, error) {
			v, err := vector(i)
			return storm.Component{ID: ids[i], Spout: true, Executors: 1, Inputs: firstComponent, Request: v}, err
		}),
	}
}

var firstComponent, oneCPU = []int{0}, []float64{1}

func ones(int) ([]float64, error) { return oneCPU, nil }

func (l loaders) wantEmpty(t *testing.T, vector []float64) {
	t.Helper()
	check.Is(t, "Set", l.ranker.Set(0, 0, vector), kernels.ErrOutOfRange)
	check.Is(t, "SetCapacity", l.cluster.SetCapacity(0, vector), kernels.ErrOutOfRange)
	check.Is(t, "the order of executors", check.Err(l.topology.AppendOrder(nil, nil)), storm.ErrNoSpout)
	order, scores := check.Must(l.ranker.AppendOrder(nil, vector)), check.Must(l.ranker.AppendScores(nil, vector))
	placements, complete, err := l.cluster.AppendSchedule(nil, l.topology, storm.Situation{})
	if len(order)+len(scores)+len(placements) > 0 || complete || err != nil {
		t.Errorf("order %v, scores %v, placements %v (complete %t, error %v)", order, scores, placements, complete, err)
	}
}

func TestZeroValues(t *testing.T) {
	l := loaders{new(storm.Ranker), new(storm.Cluster), new(storm.Topology)}
	l.wantEmpty(t, nil)
	if average, _, err := (storm.Columns{}).Availability(nil, nil); average != 100 || err != nil {
		t.Errorf("availability %v, error %v", average, err)
	}
	errs := l.load([]string{"b", "a"}, 2, func(int) ([]float64, error) { return nil, nil })
	check.Is(t, "Load", errors.Join(errs[:]...), nil)
	if order := check.Must(l.ranker.AppendOrder(nil, nil)); !slices.Equal(order, []int{1, 0}) {
		t.Errorf("order %v", order)
	}
	wantNodes(t, l.cluster, l.topology, storm.Situation{}, 1, 1)
}

func TestRefusedLoadLeavesNothing(t *testing.T) {
	for _, c := range []struct {
		id, named string // of the last item
		vector    []float64
		fail      error
	}{
		{"a", `"a" is listed twice`, oneCPU, nil},
		{"c", `"c"`, []float64{-1}, nil},
		{"c", `"c"`, nil, nil},
		{"c", " 2: ", oneCPU, io.EOF},
	} {
		l := newLoaders()
		l.load([]string{"w", "x", "y", "z"}, 2, ones)
		for _, err := range l.load([]string{"a", "b", c.id}, 3, func(i int) ([]float64, error) {
			if i < 2 {
				return ones(i)
			}
			return c.vector, c.fail
		}) {
			if !errors.Is(err, cmp.Or[error](c.fail, kernels.ErrOutOfRange)) || !strings.Contains(err.Error(), c.named) {
				t.Errorf("%+v: error %v", c, err)
			}
		}
		l.wantEmpty(t, oneCPU)
	}
	l, negative := newLoaders(), func(int) (string, int, error) { return "", -1, nil }
	for _, err := range []error{l.ranker.Load(-1, nil), l.topology.Load(-1, nil), l.cluster.Load(-1, nil, nil), l.cluster.Load(1, negative, nil)} {
		check.Is(t, "negative count", err, kernels.ErrOutOfRange)
	}
}

// Only the first snapshot, which is not counted, has ascending ids and a rack for each node.
func TestLoadingAgainDoesNotAllocate(t *testing.T) {
	l, ids, perRack := newLoaders(), make([]string, 600), 1
	for i := range ids {
		ids[i] = strconv.Itoa(1e6 + i)
	}
	var (
		order      []int
		placements []storm.Placement
	)
	allocations := testing.AllocsPerRun(1, func() {
		for _, n := range []int{200, 0, 600} {
			errs := l.load(ids[:n], perRack, ones)
			order = check.Must(l.ranker.AppendOrder(order[:0], oneCPU))
			placements, _, _ = l.cluster.AppendSchedule(placements[:0], l.topology, storm.Situation{})
			if errs != [3]error{} || len(placements) != n {
				t.Errorf("%d placements, errors %v", len(placements), errs)
			}
		}
		slices.Reverse(ids)
		perRack = 100
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

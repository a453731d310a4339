package storm_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/family"
	stormfamily "github.com/schedkern/schedkern/internal/family/storm"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/storm"
	"github.com/schedkern/schedkern/kernels/storm/stormref"
)

func wantLimit(t *testing.T, name string, err error) {
	t.Helper()
	if !errors.Is(err, kernels.ErrTooLarge) || !strings.Contains(err.Error(), name) {
		t.Errorf("past %s: error %v", name, err)
	}
}

func TestAScheduleOutOfStepsPlacesNothing(t *testing.T) {
	c, topology := check.Must(cpuRack(3, 2, 2)), spouts("cpu", 3, 2, 2)
	wantNodes(t, c, spouts("cpu", 3, 2), storm.Situation{}, 0, 1)
	beforeTheLast := c.Steps()

	c.SetStepLimit(beforeTheLast - 1)
	placements, complete, err := c.AppendSchedule(make([]storm.Placement, 1), topology, storm.Situation{})
	if wantLimit(t, "MaxSteps", err); len(placements) != 1 || complete {
		t.Errorf("a refused schedule leaves %v, complete %t", placements, complete)
	}
	c.SetStepLimit(beforeTheLast)
	wantNodes(t, c, topology, storm.Situation{}, 0, 1, 2)
}

// Each executor tests a long list of favoured nodes, at 64 steps each.
func TestTheReferenceRunsOutOfSteps(t *testing.T) {
	const favoured = 1 << 16
	full, free := stormref.Node{ID: "full", Capacity: stormref.Resources{}}, stormref.Node{ID: "free", Capacity: stormref.Resources{"0": 1000}}
	for i := range 60 {
		full.Capacity[strconv.Itoa(i)] = 0
	}
	schedule := func(executors int64) error {
		return check.Err(stormref.Schedule(stormref.ScheduleIn{
			Racks:      []stormref.Rack{{Nodes: []stormref.Node{full, free}}},
			Components: []stormref.ScheduleComponent{{Kind: stormref.Spout, Executors: executors, Request: stormref.Resources{"0": 1}}},
			Favoured:   append(slices.Repeat([]string{"full"}, favoured-1), "free"),
		}))
	}
	const most = stormref.MaxSteps/(64*favoured) + 1
	check.Is(t, "at MaxSteps", schedule(most), nil)
	wantLimit(t, "MaxSteps", schedule(most+1))
}

// models returns a cluster of nodes of three sizes, in one rack or in a rack each.
func models(nodes int, oneRack bool) *storm.Cluster {
	var racks []storm.Rack
	for i := range nodes {
		if i == 0 || !oneRack {
			racks = append(racks, storm.Rack{ID: strconv.Itoa(i)})
		}
		rack := &racks[len(racks)-1]
		rack.Nodes = append(rack.Nodes, storm.Node{ID: strconv.Itoa(i), Capacity: []float64{float64(1 + i%3)}})
	}
	return check.Must(storm.NewCluster(check.Must(storm.NewColumns("cpu")), racks, isa.Best))
}

func TestFillingLikeNodesTakesFewStepsEach(t *testing.T) {
	const nodes = 3000
	for _, oneRack := range []bool{true, false} {
		c := models(nodes, oneRack)
		_, complete, err := c.AppendSchedule(nil, spouts("cpu", slices.Repeat([]float64{1}, 2*nodes)...), storm.Situation{})
		if each := c.Steps() / nodes; !complete || err != nil || each > nodes {
			t.Errorf("one rack %t: %d steps for each node (complete %t, error %v)", oneRack, each, complete, err)
		}
	}
}

// The clusters are large enough to group identical nodes, and some racks are alike only in sum.
func TestIdenticalNodesAgreeWithTheReference(t *testing.T) {
	schedule := stormfamily.Family.Kernels[3].(*family.Def[stormref.ScheduleIn, stormref.ScheduleOut])
	for seed := range uint64(6) {
		r := rand.New(rand.NewPCG(seed, 0))
		vector := func(least int) stormref.Resources {
			return stormref.Resources{"cpu": float64(least + r.IntN(2)), "memory": float64(least + r.IntN(2)), "gpu": float64(r.IntN(3) / 2)}
		}
		var in stormref.ScheduleIn
		for i, id := range r.Perm(140) {
			if i%[]int{140, 70, 2}[seed%3] == 0 {
				in.Racks = append(in.Racks, stormref.Rack{ID: strconv.Itoa(id)})
			}
			rack := &in.Racks[len(in.Racks)-1]
			rack.Nodes = append(rack.Nodes, stormref.Node{ID: strconv.Itoa(id), Capacity: vector(1)})
		}
		for i := range 6 {
			in.Unfavoured = append(in.Unfavoured, strconv.Itoa(r.IntN(140)))
			in.Components = append(in.Components, stormref.ScheduleComponent{
				ID: strconv.Itoa(i), Kind: stormref.Spout, Executors: 20, Inputs: []string{"0"}, Request: vector(min(i, 1)),
			})
		}
		if err := schedule.Input(in).Judge(family.Judging{Impls: family.FastImpls(true), OnlyLaw: "storm.no_overcommit"}); err != nil {
			t.Errorf("seed %d: %.400v", seed, err)
		}
	}
}

// At the limit, the lists are refused only because their ids are all alike.
func TestMaxCells(t *testing.T) {
	wide := stormref.Resources{}
	for i := range kernels.MaxResources {
		wide[strconv.Itoa(i)] = 0
	}
	rank := stormfamily.Family.Kernels[1].(*family.Def[stormref.RankIn, stormref.RankOut])
	schedule := stormfamily.Family.Kernels[3].(*family.Def[stormref.ScheduleIn, stormref.ScheduleOut])
	bolt := stormref.ScheduleComponent{Kind: stormref.Bolt}
	first := []stormref.ScheduleComponent{{Kind: stormref.Bolt, Request: wide}}
	for name, input := range map[string]func(n int) family.Input{
		"objects": func(n int) family.Input {
			return rank.Input(stormref.RankIn{Request: wide, Objects: make([]stormref.Object, n)})
		},
		"racks": func(n int) family.Input {
			return schedule.Input(stormref.ScheduleIn{Components: first, Racks: make([]stormref.Rack, n)})
		},
		"nodes": func(n int) family.Input {
			return schedule.Input(stormref.ScheduleIn{Components: first, Racks: []stormref.Rack{{Nodes: make([]stormref.Node, n)}}})
		},
		"components": func(n int) family.Input {
			return schedule.Input(stormref.ScheduleIn{Components: slices.Concat(first, slices.Repeat([]stormref.ScheduleComponent{bolt}, n-1))})
		},
	} {
		for _, impl := range []family.Impl{family.Fast, family.Reference} {
			const most = storm.MaxCells / kernels.MaxResources
			check.Is(t, name+" at MaxCells, "+impl.Name, check.Err(input(most).Eval(impl)), kernels.ErrOutOfRange)
			wantLimit(t, "MaxCells", check.Err(input(most+1).Eval(impl)))
		}
	}
}

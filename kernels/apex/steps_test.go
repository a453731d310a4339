package apex_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/family"
	apexfamily "github.com/schedkern/schedkern/internal/family/apex"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/apex"
	"github.com/schedkern/schedkern/kernels/apex/apexref"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
)

var reissue = apexfamily.Family.Kernels[1].(*family.Def[apexref.ReissueIn, apexref.ReissueOut])

func wantLimit(t *testing.T, name string, err error) {
	t.Helper()
	if !errors.Is(err, kernels.ErrTooLarge) || !strings.Contains(err.Error(), name) {
		t.Errorf("past %s: error %v", name, err)
	}
}

// numbered returns n containers that need nothing, and their ids.
func numbered(n int) (containers []apexref.Container, ids []string) {
	for i := range n {
		containers, ids = append(containers, apexref.Container{ID: strconv.Itoa(i)}), append(ids, strconv.Itoa(i))
	}
	return containers, ids
}

func TestStepLimit(t *testing.T) {
	plan := apex.Plan{Containers: []apex.Container{{ID: "a"}, {ID: "b"}}, Strict: [][]string{{"a", "b"}}}
	p := check.Must(apex.NewPlacer(newCluster(t, 1, 1), plan))
	pending := check.Must(apex.NewPendingList(p))
	check.Must(pending.Issue(0, 0))
	check.Must(pending.Issue(1, 0))

	p.SetStepLimit(0)
	wantHost(t, p, "a", 0)
	wantLimit(t, "MaxSteps", check.Err(p.Place(0)))

	p.SetStepLimit(0)
	if reissues, err := pending.AppendReissues(nil, apex.Timeout); err != nil || reissues != nil || p.Steps() > 0 {
		t.Errorf("a heartbeat with nothing to repeat gives %v (%v) in %d steps", reissues, err, p.Steps())
	}
	first, err := pending.AppendReissues(nil, apex.Timeout+1)
	wantLimit(t, "MaxSteps", err)
	p.SetStepLimit(apex.MaxSteps)
	second := check.Must(pending.AppendReissues(nil, apex.Timeout+1))
	if len(first) != 1 || len(second) != 1 || second[0].Issued.Container != 1 {
		t.Errorf("a heartbeat that was cut short repeats %v, and the next %v", first, second)
	}
}

// Every request looks at each peer, at 8 steps each.
func TestTheReferenceRunsOutOfSteps(t *testing.T) {
	containers, ids := numbered(4096)
	model := apexref.Model{Containers: containers, Strict: [][]string{ids}}
	const most = apexref.MaxSteps/(8*4096) + 1
	for name, run := range map[string]func(n int) error{
		"place": func(n int) error {
			return check.Err(apexref.Place(apexref.PlaceIn{Model: model, Steps: slices.Repeat([]apexref.PlaceStep{{Place: &ids[0]}}, n)}))
		},
		"reissue": func(n int) error {
			return check.Err(apexref.Reissue(apexref.ReissueIn{Model: model, Steps: slices.Repeat([]apexref.ReissueStep{{Place: &ids[0]}}, n)}))
		},
	} {
		check.Is(t, name+" at MaxSteps", run(most), nil)
		wantLimit(t, "MaxSteps", run(most+1))
	}
}

func TestMaxReissues(t *testing.T) {
	containers, ids := numbered(1024)
	in := apexref.ReissueIn{Model: apexref.Model{Containers: containers}}
	for i := range ids {
		in.Steps = append(in.Steps, apexref.ReissueStep{Place: &ids[i]})
	}
	for i := range int64(apexref.MaxReissues / len(ids)) {
		in.Steps = append(in.Steps, apexref.ReissueStep{Tick: ptr.To((i + 1) * (apex.Timeout + 1))})
	}
	check.Is(t, "at MaxReissues", check.Must(reissue.Bind(in, isa.Best)).Run(), nil)
	check.Is(t, "at MaxReissues, reference", check.Err(apexref.Reissue(in)), nil)

	in.Steps = append(in.Steps, apexref.ReissueStep{Place: &ids[0]}, apexref.ReissueStep{Tick: ptr.To(int64(apex.Timeout + 1))})
	wantLimit(t, "MaxReissues", check.Must(reissue.Bind(in, isa.Best)).Run())
	wantLimit(t, "MaxReissues", check.Err(apexref.Reissue(in)))
}

// Lists on both sides of the length at which a multiset turns dense are spread
// over several words, with hosts shared among preferred peers, and then moved.
func TestLongListsAgreeWithTheReference(t *testing.T) {
	for seed, peers := range []int{16, 18, 19, 40, 120} {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		containers, ids := numbered(peers)
		in := apexref.ReissueIn{Model: apexref.Model{Containers: containers, Preferred: [][]string{ids}, Strict: [][]string{ids[:peers/2]}}}
		if seed%2 == 1 {
			in.Strict = append(in.Strict, make([][]string, 2*peers)...) // which leaves each list a bit set of two words
		}
		for i := range containers {
			containers[i].Need.Memory = 1
		}
		node := func(host int) apexref.Node {
			return apexref.Node{Host: strconv.Itoa(host), Capacity: apexref.Resources{Memory: r.Int64N(20) / 19}}
		}
		for host := range 300 {
			in.Nodes = append(in.Nodes, node(host))
		}
		for now := range int64(300) {
			in.Steps = append(in.Steps, apexref.ReissueStep{Place: &ids[r.IntN(peers)], At: &now}, apexref.ReissueStep{Report: ptr.To(node(r.IntN(300)))})
			if now%10 == 0 {
				in.Steps = append(in.Steps, apexref.ReissueStep{Tick: &now})
			}
		}
		if err := reissue.Input(in).Judge(family.Judging{Impls: family.FastImpls(false), OnlyLaw: "apex.strict"}); err != nil {
			t.Errorf("%d peers: %.400v", peers, err)
		}
	}
}

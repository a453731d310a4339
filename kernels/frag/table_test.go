package frag

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
)

// checkScore holds the table, and each path of a cluster, against the reference.
func checkScore(t *testing.T, in fragref.ScoreIn) {
	t.Helper()
	table, nodes, p := tableOf(in.Typical), []Node{nodeOf(in.Node)}, podOf(in.Pod)
	got, want := table.Score(&nodes[0], &p), check.Must(fragref.Score(in))
	if got.Score() != want.Score || got.GPU() != want.GPUs[0] {
		t.Fatalf("%+v: got %d on GPU %d, want %+v", in, got.Score(), got.GPU(), want)
	}
	for _, set := range isa.Available() {
		checkCluster(t, check.Must(NewCluster(table, nodes, set)), nodes, &p)
	}
}

func TestScoresOnBothSidesOfEveryStep(t *testing.T) {
	for score := 1; score <= maxScore; score++ {
		for _, off := range []float64{-0.1, -1e-4, -1e-6, -1e-9, 0, 1e-9, 1e-4, 0.1} {
			gain := steps[score] + off
			in := fragref.ScoreIn{Node: fragref.Node{CPU: 1, GPUs: slices.Repeat([]int{Whole}, 64)}}
			if gain > 0 { // all that the pod takes was wasted
				in.Pod = fragref.Pod{Milli: Whole, Count: 64}
				in.Typical = []fragref.Entry{{Freq: fragref.Number(gain / 64000)}}
			} else { // the pod takes the CPU that 63 GPUs need
				in.Pod = fragref.Pod{CPU: 1, Milli: Whole, Count: 1}
				in.Typical = []fragref.Entry{{Pod: in.Pod, Freq: fragref.Number(-gain / 63000)}}
			}
			checkScore(t, in)
		}
	}
}

// The GPU of lowest index gains less than the other, and only just reaches the
// same score or only just misses it.
func TestTheFirstGPUOnBothSidesOfAStep(t *testing.T) {
	for _, first := range []int{900, Whole} {
		for _, off := range []float64{-1e-4, -1e-9, 0, 1e-9, 1e-4} {
			checkScore(t, fragref.ScoreIn{
				Node: fragref.Node{GPUs: []int{first, 400}},
				Pod:  fragref.Pod{Milli: 300, Count: 1},
				Typical: []fragref.Entry{
					{Freq: fragref.Number((steps[55] + off) / 300)},
					{Pod: fragref.Pod{Milli: 500, Count: 1}, Freq: 0.01},
				},
			})
		}
	}
}

func TestSettlingHasTheBitsOfThePlainOrder(t *testing.T) {
	s := newSampler(6)
	for range 100 {
		typical := s.typical(s.IntN(40))
		table := tableOf(typical)
		for range 20 {
			in := fragref.MeasureIn{Node: s.node(), Typical: typical}
			n, want := nodeOf(in.Node), check.Must(fragref.Amount(in))
			in.Node.CPU -= s.Int64N(8000)
			before, after := table.grid.plainFragmentations(&n, in.Node.CPU)
			if got := table.plainAmounts(&n); !slices.Equal(got[:], want.Amount) || before != want.Score || after != check.Must(fragref.Amount(in)).Score {
				t.Fatalf("%+v: %v, %v and with less CPU %v; want %+v", in, got, before, after, want)
			}
		}
	}
}

func TestWhichListsAreCompiled(t *testing.T) {
	entries := func(n int, p func(i int) fragref.Pod) (list []fragref.Entry) {
		for i := range n {
			list = append(list, fragref.Entry{Pod: p(i), Freq: 1 / fragref.Number(n)})
		}
		return list
	}
	alike := func(int) fragref.Pod { return fragref.Pod{Milli: 500, Count: 1} }
	ownModel := func(i int) fragref.Pod { return fragref.Pod{Milli: 500, Count: 1, Model: fmt.Sprint(i)} }
	// Both kinds, with and without a model, get a row for too little CPU and one
	// for each request, but only one of them gets rows for the first two.
	ownCPU := func(i int) fragref.Pod {
		return fragref.Pod{CPU: int64(i), Milli: 500, Count: 1, Model: strings.Repeat("|", max(2-i, 0))}
	}
	compiled, measures := func(t *Table) bool { return t.grid != nil }, (*Table).measures
	for _, c := range []struct {
		name string
		most int
		pod  func(int) fragref.Pod
		is   func(*Table) bool
	}{
		{"measured entries", maxMeasured, alike, measures},
		{"measured rows", maxMeasuredRows / 2, ownCPU, measures},
		{"entries", maxCompiled, alike, compiled},
		{"models", maxModels, ownModel, compiled},
	} {
		for n := c.most; n <= c.most+1; n++ {
			in := fragref.ScoreIn{Node: fragref.Node{CPU: 1000, GPUs: []int{600, 400}, Model: "7"}, Pod: fragref.Pod{CPU: 300, Milli: 300, Count: 1}}
			in.Typical = entries(n, c.pod)
			if got := c.is(tableOf(in.Typical)); got != (n == c.most) {
				t.Errorf("%s: with %d entries, %v", c.name, n, got)
			}
			checkScore(t, in)
		}
	}
	for name, list := range map[string][]fragref.Entry{
		"weight": slices.Repeat([]fragref.Entry{{Freq: 1}}, maxWeight+1),
		"rows":   entries(maxRows/4, func(i int) fragref.Pod { return fragref.Pod{CPU: int64(i), Milli: 1, Count: 1, Model: "A|B|C|D"} }),
		"cells":  entries(maxCells/900, func(i int) fragref.Pod { return fragref.Pod{CPU: int64(i), Milli: 1 + i%999, Count: 1} }),
	} {
		if compiled(tableOf(list)) {
			t.Errorf("a list past the limit on %s is compiled", name)
		}
	}
}

// A grid that does not measure still scores, and the measures are the plain order's.
func TestLongListsAgreeWithTheReference(t *testing.T) {
	s := newSampler(8)
	typical := make([]fragref.Entry, 2500)
	for i := range typical {
		typical[i] = fragref.Entry{Pod: s.pod(), Freq: fragref.Number(s.Float64() / 1000)}
		typical[i].CPU, typical[i].Milli = s.Int64N(30000), (typical[i].Milli+49)/50*50
	}
	table, nodes := tableOf(typical), make([]Node, 150)
	if table.grid == nil || table.measures() {
		t.Fatal("the list is not of the kind to test")
	}
	for i := range nodes {
		in := fragref.ScoreIn{Node: s.node(), Pod: s.pod(), Typical: typical}
		nodes[i] = nodeOf(in.Node)
		want, err := fragref.Score(in)
		p := podOf(in.Pod)
		if got := table.Score(&nodes[i], &p); !errors.Is(got.Err(), err) || err == nil && (got.Score() != want.Score || !slices.Equal(nodes[i].AppendGPUs(nil, &p, got.GPU()), want.GPUs)) {
			t.Fatalf("%+v on %+v: %d on GPU %d, want %+v, %v", in.Pod, in.Node, got.Score(), got.GPU(), want, err)
		}
		if got, want := table.Fragmentation(&nodes[i]), check.Must(fragref.Amount(fragref.MeasureIn{Node: in.Node, Typical: typical})).Score; got != want {
			t.Fatalf("%+v: fragmentation %v, want %v", in.Node, got, want)
		}
	}
	for _, set := range isa.Available() {
		c := check.Must(NewCluster(table, nodes, set))
		for range 10 {
			checkCluster(t, c, nodes, ptr.To(podOf(s.pod())))
		}
	}
}

// With only GPU pods in the list, many placements gain exactly 0, and others all but 0.
func TestGainsOfZeroOnGPUs(t *testing.T) {
	s, same := newSampler(9), 0
	for range 3000 {
		var in fragref.ScoreIn
		draw := func() fragref.Pod {
			return fragref.Pod{CPU: s.Int64N(4), Milli: oneOf(s, 250, 500, Whole), Count: 1, Model: oneOf(s, "", "", "", "A")}
		}
		for range 1 + s.IntN(5) {
			in.Typical = append(in.Typical, fragref.Entry{Pod: draw(), Freq: fragref.Number(oneOf(s, s.Float64(), 1e-13))})
		}
		in.Node = fragref.Node{CPU: 3 + s.Int64N(6), GPUs: []int{250 * s.IntN(5), Whole, 250 * s.IntN(5)}, Model: oneOf(s, "A", "B")}
		in.Pod = draw()
		in.Pod.Model = ""
		checkScore(t, in)
		before, after := nodeOf(in.Node), nodeOf(in.Node)
		after.take(ptr.To(podOf(in.Pod)), 1)
		if tableOf(in.Typical).grid.sameTerms(&before, &after) {
			same++
		}
	}
	if same < 300 {
		t.Errorf("only %d placements leave the terms as they are", same)
	}
}

func TestTheShortCutOfTheSigmoid(t *testing.T) {
	for gain := 1e-15; gain < 100; gain *= 1.01 {
		if scoreOf(gain) != sigmoid(gain) || scoreOf(-gain) != sigmoid(-gain) {
			t.Fatalf("±%v: %d and %d", gain, scoreOf(gain), scoreOf(-gain))
		}
	}
}

func TestTheZeroTableIsTheEmptyList(t *testing.T) {
	var table Table
	if got := table.Score(node(0, 500), pod(0, 100, 1)); got.Score() != 50 || table.Fragmentation(node(0, 500)) != 0 {
		t.Errorf("score %d", got.Score())
	}
}

func TestPlacements(t *testing.T) {
	table := check.Must(NewTable(nil))
	pods := []Pod{*pod(0, 0, 0), *pod(0, Whole, 2), *pod(1, 0, 0), *pod(1, 1, 2), check.Must(NewPod(1, 0, 0, "B"))}
	var got []string
	for _, p := range table.AppendScores([]Placement{{}}, node(0, 999, Whole, Whole), pods) {
		got = append(got, fmt.Sprintf("%d %d %v", p.Score(), p.GPU(), p.Err()))
	}
	want := []string{"-1 -1 no fit", "50 -1 <nil>", "50 1 <nil>", "-1 -1 no fit", "-1 -1 bad pod", "-1 -1 no access"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestListLimits(t *testing.T) {
	typical := make([]Entry, kernels.MaxItems+1)
	if _, err := NewTable(typical); !errors.Is(err, kernels.ErrTooLarge) {
		t.Errorf("NewTable: %v", err)
	}
	if _, err := NewTable(typical[1:]); err != nil {
		t.Errorf("NewTable at the limit: %v", err)
	}
	pods := make([]Pod, kernels.MaxItems+1)
	if _, err := NewSkyline(pods); !errors.Is(err, kernels.ErrTooLarge) {
		t.Errorf("NewSkyline: %v", err)
	}
	if _, err := NewSkyline(pods[1:]); err != nil {
		t.Errorf("NewSkyline at the limit: %v", err)
	}
}

func TestCensusRefusesAndStaysAsItWas(t *testing.T) {
	if _, err := NewCensus(Recipe{GPUWeight: math.NaN()}); !errors.Is(err, kernels.ErrOutOfRange) {
		t.Errorf("NaN weight: %v", err)
	}
	c := check.Must(NewCensus(Recipe{GPUWeight: math.MaxFloat64}))
	for i, step := range []struct {
		pod    *Pod
		copies int
		want   error
	}{
		{pod(0, 1, 1), 0, kernels.ErrOutOfRange},
		{pod(0, Whole, 1), 2, kernels.ErrOutOfRange},
		{pod(0, 0, 0), kernels.MaxItems - 1, nil}, // left out of the list, but not of the limit
		{pod(0, 1, 1), 2, kernels.ErrTooLarge},
		{pod(0, 1, 1), 1, nil},
	} {
		if err := c.Add(step.pod, step.copies); !errors.Is(err, step.want) {
			t.Errorf("add %d: %v, want %v", i, err, step.want)
		}
	}
	list := c.AppendTypical([]Entry{{Freq: 0.5}})
	if len(list) != 2 || list[0].Freq != 0.5 || list[1].Freq != 1 || c.Categories() != (Categories{1: 1}) {
		t.Errorf("typical %+v, categories %v", list, c.Categories())
	}
}

func TestRefusedAddsChangeNothing(t *testing.T) {
	a := Amounts{1, 6: math.MaxFloat64}
	before := a
	for _, err := range []error{a.Add(NoAccess, math.MaxFloat64), a.AddScaled(&before, 1)} {
		if !errors.Is(err, kernels.ErrOutOfRange) || a != before {
			t.Errorf("%v, leaving %v", err, a)
		}
	}
}

func TestClassNames(t *testing.T) {
	if class, err := ParseClass("q5"); !errors.Is(err, ErrBadClass) || class.String() != "frag.Class(7)" {
		t.Errorf("ParseClass = %v, %v", class, err)
	}
}

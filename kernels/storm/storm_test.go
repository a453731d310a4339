package storm_test

import (
	"math"
	"slices"
	"strconv"
	"testing"
	"unicode/utf16"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/storm"
	"github.com/schedkern/schedkern/kernels/storm/stormref"
)

func TestCompareIDsIsJavasOrder(t *testing.T) {
	ids := []string{"", "a", "ab", "b", "é", "\ud7ff", "\ue000", "\uefff", "\uf000", "\uffff", "\U00010000", "\U0010ffff", "a\uffff", "a\U00010000"}
	for _, a := range ids {
		for _, b := range ids {
			want := slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
			if got := storm.CompareIDs(a, b); got != want {
				t.Errorf("CompareIDs(%+q, %+q) = %d, want %d", a, b, got, want)
			}
		}
	}
}

func TestAvailabilityRefusals(t *testing.T) {
	r := check.Must(storm.NewColumns("gpu", "cpu"))
	for name, c := range map[string]struct {
		total, available []float64
		want             error
	}{
		"short total":        {[]float64{1}, []float64{1}, kernels.ErrOutOfRange},
		"short available":    {[]float64{1, 1}, []float64{1}, kernels.ErrOutOfRange},
		"NaN":                {[]float64{1, 1}, []float64{1, math.NaN()}, kernels.ErrOutOfRange},
		"infinite total":     {[]float64{math.Inf(1), 1}, []float64{1, 1}, kernels.ErrOutOfRange},
		"largest total":      {[]float64{math.MaxFloat64, 1}, []float64{1, 1}, nil},
		"negative cpu":       {[]float64{1, 1}, []float64{-1, 1}, kernels.ErrOutOfRange},
		"negative generic":   {[]float64{1, 1}, []float64{1, -1}, nil},
		"overflowing result": {[]float64{1, 1}, []float64{1, -1e307}, kernels.ErrOutOfRange},
		"more than there is": {[]float64{1, 0}, []float64{1, 1}, storm.ErrExceedsTotal},
	} {
		_, _, err := r.Availability(c.total, c.available)
		check.Is(t, name, err, c.want)
		if len(c.available) == r.Len() {
			check.Is(t, name+", reference", check.Err(stormref.Availability(stormref.AvailabilityIn{
				Total:     stormref.Resources{"cpu": c.total[0], "gpu": c.total[1]},
				Available: stormref.Resources{"cpu": c.available[0], "gpu": c.available[1]},
			})), c.want)
		}
	}
}

// A list at its limit is refused here only because its ids are all alike, which
// is quicker to arrange than a valid one.
func TestLimits(t *testing.T) {
	var none storm.Columns
	for _, c := range []struct {
		name    string
		limit   int
		atLimit error
		try     func(n int) error
	}{
		{"MaxResources", kernels.MaxResources, nil, func(n int) error {
			names := make([]string, n)
			for i := range names {
				names[i] = strconv.Itoa(i)
			}
			return check.Err(storm.NewColumns(names...))
		}},
		{"MaxNodes", kernels.MaxNodes, kernels.ErrOutOfRange, func(n int) error { return check.Err(storm.NewRanker(none, make([]storm.Object, n), isa.Best)) }},
		{"MaxNodes", kernels.MaxNodes, kernels.ErrOutOfRange, func(n int) error { return check.Err(storm.NewCluster(none, make([]storm.Rack, n), isa.Best)) }},
		{"MaxNodes", kernels.MaxNodes, kernels.ErrOutOfRange, func(n int) error {
			return check.Err(storm.NewCluster(none, []storm.Rack{{Nodes: make([]storm.Node, n)}}, isa.Best))
		}},
		{"MaxItems", kernels.MaxItems, kernels.ErrOutOfRange, func(n int) error { return check.Err(storm.NewTopology(none, make([]storm.Component, n))) }},
		{"MaxItems", kernels.MaxItems, storm.ErrNoSpout, func(n int) error { return check.Err(bolt(int64(n)).AppendOrder(nil, nil)) }},
		{"MaxItems", kernels.MaxItems, nil, func(n int) error {
			_, _, err := check.Must(storm.NewCluster(none, nil, isa.Best)).AppendSchedule(nil, bolt(int64(n)), storm.Situation{})
			return err
		}},
		{"MaxItems", kernels.MaxItems, storm.ErrNoSpout, func(n int) error { return orderByReference(int64(n), 0) }},
		{"MaxExecutors", 0, nil, func(n int) error {
			return check.Err(storm.NewTopology(none, []storm.Component{{Executors: storm.MaxExecutors + int64(n)}}))
		}},
		{"MaxExecutors", 0, storm.ErrNoSpout, func(n int) error { return orderByReference(storm.MaxExecutors+int64(n), storm.MaxExecutors) }},
	} {
		check.Is(t, "at "+c.name, c.try(c.limit), c.atLimit)
		wantLimit(t, c.name, c.try(c.limit+1))
	}
}

func bolt(executors int64) *storm.Topology {
	return check.Must(storm.NewTopology(storm.Columns{}, []storm.Component{{Executors: executors}}))
}

func orderByReference(executors, placed int64) error {
	components := []stormref.Component{{Kind: stormref.Bolt, Executors: executors, Placed: placed}}
	return check.Err(stormref.ExecutorOrder(stormref.ExecutorOrderIn{Components: components}))
}

func TestOrderWeighsPast64Bits(t *testing.T) {
	// The weights are 2⁶⁴ and 2⁶⁴ - 2³³ + 1.
	topology := check.Must(storm.NewTopology(storm.Columns{}, []storm.Component{
		{ID: "a", Executors: 1<<32 - 1, Inputs: []int{0}, Spout: true},
		{ID: "b", Executors: 1 << 32, Inputs: []int{1}},
	}))
	got := check.Must(topology.AppendOrder([]int{7}, []int64{1<<32 - 2, 1<<32 - 1}))
	if want := []int{7, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("order %v, want %v", got, want)
	}
	for _, placed := range [][]int64{{}, {0, 0, 0}, {-1, 0}, {1 << 32, 0}} {
		check.Is(t, "bad counts", check.Err(topology.AppendOrder(nil, placed)), kernels.ErrOutOfRange)
	}
}

func TestTheReferenceTakesRequestsBelow2To53(t *testing.T) {
	for amount, want := range map[float64]error{1<<53 - 1: nil, 1 << 53: kernels.ErrOutOfRange} {
		components := []stormref.ScheduleComponent{{Kind: stormref.Spout, Request: stormref.Resources{"cpu": amount}}}
		check.Is(t, "Schedule", check.Err(stormref.Schedule(stormref.ScheduleIn{Components: components})), want)
	}
}

func TestTopologyRefusals(t *testing.T) {
	r, one := check.Must(storm.NewColumns("cpu")), []float64{1}
	for name, c := range map[string]storm.Component{
		"no request":             {},
		"fraction":               {Request: []float64{0.5}},
		"2^53":                   {Request: []float64{1 << 53}},
		"negative count":         {Request: one, Executors: -1},
		"input past the end":     {Request: one, Inputs: []int{3}},
		"input from the system":  {Request: one, Inputs: []int{1}},
		"system one with inputs": {Request: one, Inputs: []int{0}, ID: "__b"},
		"repeated id":            {Request: one, ID: "a"},
	} {
		components := []storm.Component{{ID: "a", Request: one}, {ID: "__a", Request: one}, c}
		check.Is(t, name, check.Err(storm.NewTopology(r, components)), kernels.ErrOutOfRange)
	}
}

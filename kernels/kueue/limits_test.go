package kueue_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	kueuefamily "github.com/schedkern/schedkern/internal/family/kueue"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/kueue"
	"github.com/schedkern/schedkern/kernels/kueue/kueueref"
)

// agreed returns the outcome of a case, which the reference and the fast version must share.
func agreed(t *testing.T, in kueueref.ShareIn) (kueueref.ShareOut, error) {
	t.Helper()
	want, wantErr := kueueref.Share(in)
	call, err := kueuefamily.Share.Bind(in, isa.Best)
	if err == nil {
		err = call.Run()
	}
	if !errors.Is(err, errors.Unwrap(wantErr)) {
		t.Fatalf("fast: %v; reference: %v", err, wantErr)
	}
	if err == nil && !reflect.DeepEqual(call.Out(), want) {
		t.Fatal("the answers differ")
	}
	return want, errors.Join(wantErr, err)
}

// borrower is a queue that is 1 over its quota, under a root.
func borrower() kueueref.ShareIn {
	return kueueref.ShareIn{Nodes: []kueueref.Node{
		{Parent: -1, Cohort: true},
		{Parent: 0, Weight: 1, Quota: map[string]kueueref.Quota{"f:gpu": {Nominal: 1}}, Usage: map[string]int64{"f:gpu": 2}},
	}}
}

func TestOutOfRange(t *testing.T) {
	type in = *kueueref.ShareIn
	for name, change := range map[string]func(in){
		"cycle":           func(in in) { in.Nodes[0].Parent, in.Nodes[1].Cohort, in.Nodes[1].Usage = 1, true, nil },
		"own parent":      func(in in) { in.Nodes[0].Parent = 0 },
		"parent past end": func(in in) { in.Nodes[1].Parent = 2 },
		"parent below -1": func(in in) { in.Nodes[1].Parent = -2 },
		"queue as parent": func(in in) { in.Nodes[0].Cohort = false },
		"cohort's usage":  func(in in) { in.Nodes[0].Usage = map[string]int64{"f:gpu": 0} },
		"least weight":    func(in in) { in.Nodes[1].Weight = 1e-9 },
		"negative weight": func(in in) { in.Nodes[1].Weight = -1 },
		"infinite weight": func(in in) { in.Nodes[1].Weight = math.Inf(1) },
		"NaN weight":      func(in in) { in.Nodes[1].Weight = math.NaN() },
		"usage":           func(in in) { in.Nodes[1].Usage["f:gpu"] = -1 },
		"nominal":         func(in in) { in.Nodes[1].Quota["f:gpu"] = kueueref.Quota{Nominal: -1} },
		"lend":            func(in in) { in.Nodes[1].Quota["f:gpu"] = kueueref.Quota{Lend: ptr.To(int64(-1))} },
		"borrow":          func(in in) { in.Nodes[1].Quota["f:gpu"] = kueueref.Quota{Borrow: ptr.To(int64(-1))} },
		"request":         func(in in) { in.Request = map[string]int64{"f:gpu": -1} },
		"no colon":        func(in in) { in.Request = map[string]int64{"gpu": 0} },
		"two colons":      func(in in) { in.Request = map[string]int64{"f:g:h": 0} },
		"no flavor":       func(in in) { in.Request = map[string]int64{":gpu": 0} },
		"no resource":     func(in in) { in.Request = map[string]int64{"f:": 0} },
	} {
		t.Run(name, func(t *testing.T) {
			in := borrower()
			change(&in)
			if _, err := agreed(t, in); !errors.Is(err, kernels.ErrOutOfRange) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestExtremeWeights(t *testing.T) {
	for weight, rounded := range map[float64]int64{
		math.Copysign(0, -1):    kueue.Unlimited,
		math.Nextafter(1e-9, 1): 1e12,
		math.MaxFloat64:         1,
	} {
		in := borrower()
		in.Nodes[1].Weight = weight
		if out, err := agreed(t, in); err != nil || out.Nodes[1].Rounded != rounded {
			t.Errorf("weight %v: got %+v, %v", weight, out, err)
		}
	}
}

func TestGreatestRoundedShares(t *testing.T) {
	// With 1,000 lendable and this weight, the share is 2²³ times what is borrowed.
	for borrowed, rounded := range map[int64]int64{1 << 40: kueue.Unlimited, 1<<40 - 1: 1<<63 - 1<<23} {
		in := borrower()
		queue := &in.Nodes[1]
		queue.Weight, queue.Quota["f:gpu"], queue.Usage["f:gpu"] = 0x1p-23, kueueref.Quota{Nominal: 1000}, 1000+borrowed
		if out, err := agreed(t, in); err != nil || out.Nodes[1].Rounded != rounded {
			t.Errorf("%d borrowed: got %+v, %v", borrowed, out, err)
		}
	}
}

// withSlots asks for as many slots as format gives from 0 to n-1.
func withSlots(nodes int, format string, n int) kueueref.ShareIn {
	in := kueueref.ShareIn{Nodes: make([]kueueref.Node, nodes), Request: make(map[string]int64)}
	for i := range in.Nodes {
		in.Nodes[i].Parent = -1
	}
	for k := range n {
		in.Request[fmt.Sprintf(format, k)] = 1
	}
	return in
}

func TestTooLarge(t *testing.T) {
	longSlot := "%d:" + strings.Repeat("r", kueueref.MaxNameBytes/1024-len(`"0:"`))
	for _, in := range []kueueref.ShareIn{withSlots(1, "f:%d", kernels.MaxResources), withSlots(1024, longSlot, 1)} {
		if _, err := agreed(t, in); err != nil {
			t.Error(err)
		}
	}
	for limit, in := range map[string]kueueref.ShareIn{
		"MaxResources": withSlots(1, "f:%d", kernels.MaxResources+1),
		"MaxCaseCells": withSlots(2048, "%d:gpu", kueueref.MaxCaseCells/2048+1),
		"MaxNameBytes": withSlots(1025, longSlot, 1),
		"MaxNodes":     withSlots(kernels.MaxNodes+1, "", 0),
	} {
		if _, err := agreed(t, in); !errors.Is(err, kernels.ErrTooLarge) || strings.Count(err.Error(), limit) != 2 {
			t.Errorf("%s: got %v", limit, err)
		}
	}
	if _, err := kueue.NewTree(nil, nil, isa.AVX512+1); !errors.Is(err, isa.ErrUnavailable) {
		t.Errorf("an unknown instruction set: got %v", err)
	}
}

// The sizes are checked first, so one that passes is refused for a bad weight,
// before any memory is taken.
func TestLargestSizes(t *testing.T) {
	nodes := make([]kueue.Node, kernels.MaxNodes)
	nodes[0].Weight = -1
	for _, c := range []struct {
		flavors []int
		nodes   int
		want    error
	}{
		{[]int{1, 0, 15}, kernels.MaxNodes, kernels.ErrOutOfRange},
		{[]int{1, 0, 16}, kernels.MaxNodes, kernels.ErrTooLarge},
		{[]int{kueue.MaxCells}, 1, kernels.ErrOutOfRange},
		{[]int{kueue.MaxCells + 1}, 0, kernels.ErrTooLarge},
		{[]int{1, math.MaxInt}, 0, kernels.ErrTooLarge},
	} {
		check.Is(t, fmt.Sprint(c), check.Err(kueue.NewTree(c.flavors, nodes[:c.nodes], isa.Best)), c.want)
	}
	for _, in := range []kueueref.ShareIn{withSlots(2048, "%d:gpu", kueueref.MaxCaseCells/2048), withSlots(kernels.MaxNodes, "", 0)} {
		in.Nodes[0].Weight = -1
		check.Is(t, fmt.Sprint(len(in.Nodes), " nodes"), check.Err(agreed(t, in)), kernels.ErrOutOfRange)
	}
}

func TestDeepChain(t *testing.T) {
	const depth = 100_000
	var in kueueref.ShareIn
	for i := range depth {
		in.Nodes = append(in.Nodes, kueueref.Node{Parent: i - 1, Cohort: true, Weight: 1})
	}
	queue := borrower().Nodes[1]
	queue.Parent = depth - 1
	in.Nodes = append(in.Nodes, queue)
	out, err := agreed(t, in)
	if err != nil || out.Nodes[1].Ratio != 1000 || out.Nodes[depth].Ratio != 1000 {
		t.Errorf("the borrowed GPU does not reach the top: %v", err)
	}
}

package kube_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/kube"
)

// second returns a list whose second item is the given one.
func second[T any](first, item T, err error) func(int) (T, error) {
	return func(i int) (T, error) {
		if i == 1 {
			return item, err
		}
		return first, nil
	}
}

func wantRefusal(t *testing.T, got, want error, text string) {
	t.Helper()
	if !errors.Is(got, want) || !strings.Contains(got.Error(), text) {
		t.Errorf("error %v, want %v with %q", got, want, text)
	}
}

func TestRefusedLoadEmptiesTheNode(t *testing.T) {
	wide := kube.Pod{Request: make([]int64, kernels.MaxResources+1)}
	for _, c := range []struct {
		pods      int
		pod       kube.Pod
		err, want error
		text      string
	}{
		{3, pod(0, 1), io.EOF, io.EOF, "pod 1"},
		{3, pod(0, -1), nil, kernels.ErrOutOfRange, "pod 1"},
		{3, kube.Pod{Request: []int64{0, -1}}, nil, kernels.ErrOutOfRange, "request[1]"},
		{3, pod(0, 1<<63-1), nil, kernels.ErrOutOfRange, "sum past"},
		{3, pod(0, 1, 2, 2), nil, kernels.ErrOutOfRange, "twice"},
		{3, kube.Pod{Disrupted: []int{-1}}, nil, kernels.ErrOutOfRange, "no budget -1"},
		{3, wide, nil, kernels.ErrTooLarge, "pod 1"},
		{-1, pod(0, 1), nil, kernels.ErrOutOfRange, "-1 pods"},
		{kernels.MaxItems + 1, pod(0, 1), nil, kernels.ErrTooLarge, "MaxItems"},
	} {
		node := check.Must(kube.NewNode([]int64{1}, 9, []kube.Pod{pod(0, 1)}))
		wantRefusal(t, node.Load([]int64{1}, 9, c.pods, second(pod(0, 1, 0), c.pod, c.err)), c.want, c.text)
		wantVictims(t, c.text, check.Must(kube.NewPreemptor(9, []int64{1}, nil)), node)
	}
}

func TestRefusedLoadEmptiesThePreemptor(t *testing.T) {
	node, p := check.Must(kube.NewNode([]int64{1}, 9, []kube.Pod{pod(0, 1)})), new(kube.Preemptor)
	for text, c := range map[string]struct {
		budgets   int
		allowed   int64
		err, want error
	}{
		"budget 1":   {2, 0, io.EOF, io.EOF},
		"budgets[1]": {2, -1, nil, kernels.ErrOutOfRange},
		"-1 budgets": {-1, 0, nil, kernels.ErrOutOfRange},
	} {
		check.Is(t, "a good load", p.Load(9, []int64{1}, 0, nil), nil)
		wantVictims(t, "once loaded", p, node, 0)
		wantRefusal(t, p.Load(9, []int64{1}, c.budgets, second(0, c.allowed, c.err)), c.want, text)
		wantVictims(t, text, p, node)
	}
}

func TestPickNodeFuncRefusals(t *testing.T) {
	one := []kube.Importance{{}}
	for _, c := range []struct {
		candidates int
		victims    []kube.Importance
		err, want  error
		text       string
	}{
		{2, one, io.EOF, io.EOF, "candidate 1"},
		{2, nil, nil, kernels.ErrOutOfRange, "candidate 1"},
		{2, []kube.Importance{{Priority: 9}, {Priority: 10}}, nil, kernels.ErrOutOfRange, "victim 1"},
		{-1, one, nil, kernels.ErrOutOfRange, "-1 candidates"},
		{kernels.MaxNodes + 1, one, nil, kernels.ErrTooLarge, "MaxNodes"},
	} {
		node, err := kube.PickNodeFunc(c.candidates, func(i int) (int64, []kube.Importance, error) {
			victims, err := second(one, c.victims, c.err)(i)
			return 0, victims, err
		})
		if wantRefusal(t, err, c.want, c.text); node != -1 {
			t.Errorf("%s: node %d", c.text, node)
		}
	}
}

func TestZeroValues(t *testing.T) {
	var p kube.Preemptor
	wantVictims(t, "AppendVictims", &p, new(kube.Node))
	if _, plan, err := p.AppendPlan(nil, []*kube.Node{{}}); plan.Node != -1 || err != nil {
		t.Errorf("AppendPlan: %+v, %v", plan, err)
	}
	check.Is(t, "loading", errors.Join(
		new(kube.Node).Load(nil, 0, 0, nil), new(kube.Node).Reset(nil, 0, nil),
		new(kube.Preemptor).Load(0, nil, 0, nil), new(kube.Preemptor).Reset(0, nil, nil),
	), nil)
}

// Only the largest snapshot is seen before the count begins.
func TestLoadDoesNotAllocate(t *testing.T) {
	var node kube.Node
	var p kube.Preemptor
	amounts, budgets, victims := []int64{1, 2, 3}, []int{2, 0}, make([]int, 0, 64)
	pods, ranks := 64, make([]kube.Importance, 64)
	allocs := testing.AllocsPerRun(1, func() {
		for range 1 + 64 - pods {
			loadErr := errors.Join(
				node.Load(amounts, 64, pods, func(i int) (kube.Pod, error) {
					return kube.Pod{Importance: kube.Importance{Priority: int32(i * (64 - pods))}, Request: amounts[:1+pods%3], Budgets: budgets}, nil
				}),
				p.Load(1<<20, amounts, 3, func(i int) (int64, error) { return int64(i * pods / 4), nil }),
			)
			_, _, err := p.AppendPlan(victims, []*kube.Node{&node})
			_, candidateErr := kube.PickNodeFunc(pods, func(i int) (int64, []kube.Importance, error) { return 0, ranks[i:], nil })
			check.Is(t, "a cycle", errors.Join(loadErr, err, candidateErr), nil)
			pods = (pods + 37) % 64
		}
	})
	if allocs > 0 {
		t.Errorf("%v allocations", allocs)
	}
}

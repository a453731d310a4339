package frag

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
)

// load passes all GPUs through one buffer.
func load(c *Cluster, nodes []fragref.Node, buf []int) error {
	return c.Load(len(nodes), func(i int) (int64, []int, string, error) {
		buf = append(buf[:0], nodes[i].GPUs...)
		return nodes[i].CPU, buf, nodes[i].Model, nil
	})
}

func TestALoadedValueEqualsOneBuiltStepByStep(t *testing.T) {
	s := newSampler(10)
	var n Node
	var p Pod
	for range 3000 {
		in := s.node()
		if s.IntN(10) == 0 {
			for i := range in.GPUs {
				in.GPUs[i] = s.milli()
			}
		}
		want := check.Must(NewNode(in.CPU, make([]int, len(in.GPUs)), in.Model))
		for gpu, free := range in.GPUs {
			check.Is(t, "SetFree", want.SetFree(gpu, free), nil)
		}
		if err := n.Load(in.CPU, in.GPUs, in.Model); err != nil || n != want {
			t.Fatalf("%+v: %+v, %v; want %+v", in, n, err, want)
		}
		if in := s.pod(); p.Load(in.CPU, in.Milli, in.Count, in.Model) != nil || p != podOf(in) {
			t.Fatalf("%+v: %+v", in, p)
		}
	}
	if n.Load(1, []int{500, -1}, "A") == nil || n != (Node{}) || p.Load(1, 0, 1, "A") == nil || p != (Pod{}) {
		t.Errorf("refusals leave %+v and %+v", n, p)
	}
}

func TestLoadLeavesNothingOfTheLastSnapshot(t *testing.T) {
	for _, set := range isa.Available() {
		s := newSampler(11)
		for range 10 {
			c := check.Must(NewCluster(tableOf(s.typical(s.IntN(40))), nil, set))
			for range 8 {
				snapshot := make([]fragref.Node, oneOf(s, 0, 1, 9, 17, 40, 300))
				nodes := make([]Node, len(snapshot))
				for i := range snapshot {
					snapshot[i] = s.node()
					nodes[i] = nodeOf(snapshot[i])
				}
				check.Is(t, "Load", load(c, snapshot, nil), nil)
				for i, want := range nodes {
					if got := check.Must(c.Node(i)); got != want {
						t.Fatalf("%s: node %d is %+v, want %+v", set, i, got, want)
					}
				}
				for range 4 {
					checkCluster(t, c, nodes, ptr.To(podOf(s.pod())))
				}
			}
		}
	}
}

func TestARefusedLoadEmptiesTheCluster(t *testing.T) {
	broken := errors.New("broken")
	second := func(gpus []int, err error) func(int) (int64, []int, string, error) {
		return func(i int) (int64, []int, string, error) {
			if i == 1 {
				return 0, gpus, "", err
			}
			return 0, []int{500}, "", nil
		}
	}
	for _, set := range isa.Available() {
		for says, c := range map[string]struct {
			count int
			node  func(int) (int64, []int, string, error)
			want  error
		}{
			"-1 nodes":          {-1, nil, kernels.ErrOutOfRange},
			"MaxNodes":          {kernels.MaxNodes + 1, nil, kernels.ErrTooLarge},
			"node 1: broken":    {3, second(nil, broken), broken},
			"node 1: too large": {3, second(make([]int, kernels.MaxGPUs+1), nil), kernels.ErrTooLarge},
			"GPU 1 has 1001":    {3, second([]int{0, Whole + 1}, nil), kernels.ErrOutOfRange},
			"GPU 0 has -65036":  {3, second([]int{500 - 1<<16}, nil), kernels.ErrOutOfRange},
		} {
			cluster := check.Must(NewCluster(tableOf(nil), []Node{*node(1, 500)}, set))
			if err := cluster.Load(c.count, c.node); !errors.Is(err, c.want) || !strings.Contains(err.Error(), says) {
				t.Errorf("%s: error %v, want %q", set, err, says)
			}
			checkCluster(t, cluster, nil, pod(0, 100, 1))
		}
	}
	check.Is(t, "no table", check.Err(NewCluster(nil, nil, isa.Best)), kernels.ErrOutOfRange)
}

func TestLoadingAllocatesNothing(t *testing.T) {
	s := newSampler(12)
	snapshots, models := make([][]fragref.Node, 6), make([]string, 6)
	for i := range snapshots {
		for range 100 - 10*i {
			n := s.node()
			n.Model += fmt.Sprint(i)
			snapshots[i] = append(snapshots[i], n)
		}
		models[i] = strings.Repeat(fmt.Sprint(longModel, i, "|"), 2*i)
	}
	buf := make([]int, kernels.MaxGPUs)
	for _, set := range isa.Available() {
		c, next := check.Must(NewCluster(tableOf(s.typical(20)), nil, set)), 0
		allocatesNothing(t, set.String(), func() {
			_ = load(c, snapshots[next], buf)
			_, _ = NewNode(0, buf, models[next])
			_, _ = NewPod(0, 0, 0, models[next])
			next++
		})
	}
}

// Each method is called on a zero value, with ones and with a node and a pod that fit.
func TestZeroValuesDoNotPanic(t *testing.T) {
	arguments := []any{1, int64(1), 1.0, LackGPU, node(1, 500, Whole), pod(1, 100, 1), new(Amounts), []Node{*node(1, 500)}, []Pod{*pod(1, 100, 1)}}
	for _, zero := range []any{
		new(Node), new(Pod), new(Table), new(Cluster), new(Balance), new(Bellman), new(Census), new(Skyline),
		new(Placement), new(Amounts), new(Ratios), new(Class),
	} {
		for m := range reflect.TypeOf(zero).NumMethod() {
			method := reflect.New(reflect.TypeOf(zero).Elem()).Method(m)
			in := make([]reflect.Value, method.Type().NumIn())
			for i := range in {
				in[i] = reflect.Zero(method.Type().In(i))
				for _, argument := range arguments {
					if reflect.TypeOf(argument) == in[i].Type() {
						in[i] = reflect.ValueOf(argument)
					}
				}
			}
			t.Run(fmt.Sprintf("%T.%s", zero, reflect.TypeOf(zero).Method(m).Name), func(*testing.T) { method.Call(in) })
		}
	}
	check.Is(t, "a zero Cluster's Load", load(new(Cluster), nil, nil), kernels.ErrOutOfRange)
	var census Census
	if err := errors.Join(census.Add(pod(1, 1, 1), 1), census.Add(pod(2, 1, 1), 9)); err != nil || len(census.AppendTypical(nil)) != 2 {
		t.Errorf("a zero Census gives %v, %v", census.AppendTypical(nil), err)
	}
}

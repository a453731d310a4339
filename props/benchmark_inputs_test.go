package props

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/schedkern/schedkern/props/draw"
)

// rotations prepares each size of a benchmark.
func rotations(suite Suite, options ...Option) (all []*rotation, _ error) {
	w, sizes, err := newWorkload(suite, newSettings(options))
	if err != nil {
		return nil, err
	}
	for _, n := range sizes {
		r, err := w.rotation(n)
		if err != nil {
			return nil, err
		}
		all = append(all, r)
	}
	return all, nil
}

func TestBenchmarkInputsHaveTheirSize(t *testing.T) {
	var last int
	saw := func(n int, ordinary bool) error {
		if last = n; !ordinary {
			return errors.New("the input is not ordinary")
		}
		return nil
	}
	type job struct{ Name string }
	for name, suite := range map[string]Suite{
		"victims": Victims[Preemption]{Shape: Shape{Max: 1 << 20}, Select: func(p Preemption) ([]string, error) {
			return []string{"t0"}, saw(len(p.Tasks), !surelyFits(p.Preemptor.Request, p.Free()) && p.Capacity.covers(p.Preemptor.Request) && p.Capacity.largest() <= 1<<20)
		}},
		"placement": Placement[Batch]{Place: func(b Batch) (map[string]string, error) {
			return nodeOfPod{"p0": "n0"}, saw(len(b.Nodes), b.validate() == nil && surelyFits(b.Pods[0].Request, b.Nodes[0].Free()))
		}},
		"quota": Quota[Admission]{Admit: func(a Admission) (bool, error) { return true, saw(len(a.Held), a.largest() == a.Limit) }},
		"division": MultiDivision[Pools, int]{Shape: Shape{NoGuarantees: true}, Divide: func(p Pools, _ func()) (map[string][]int, error) {
			return nil, saw(len(p["gpu"].Queues), !slices.ContainsFunc(p["gpu"].Queues, func(q Queue) bool { return q.Guarantee > 0 || q.Weight == 0 }))
		}},
		"rounds":          Rounds[Pool]{Round: func(p Pool) Pool { last = len(p.Queues); return p }},
		"choice":          Choice[job]{ID: func(j job) string { return j.Name }, Choose: func(jobs []job) (int, error) { return 0, saw(len(jobs), true) }},
		"choice of lists": Choice[[]Task]{Choose: func(sets [][]Task) (int, error) { return 0, saw(len(sets), len(sets[0]) < 10) }},
		"ledger": Ledger[*[]Task, Task]{
			Build:   func(Node) *[]Task { return new([]Task) },
			Add:     func(held *[]Task, task Task) { last, *held = len(*held), append(*held, task) },
			Release: func(held *[]Task, _ Task) { *held = (*held)[:len(*held)-1] },
		},
		"model": Model[int, string, int]{Gen: (*draw.Source).Size, Build: strconv.Itoa, Call: func(n int, in string, step func()) (int, error) {
			step()
			return 0, saw(n, in == strconv.Itoa(n))
		}},
		"given": Given(Shape{}.Tasks, func(tasks []Task) Suite {
			return Extend[[2]int, int](Comparator[int]{Less: func(a, b int) bool { last = len(tasks); return a < b }})
		}),
	} {
		all, err := rotations(suite, Sizes(2000))
		if err != nil || last != 2000 || len(all[0].calls) != 4 {
			t.Errorf("%s: the last input had size %d, and the error is %v", name, last, err)
		}
	}
}

func TestBenchmarkSaysWhyItCannotRun(t *testing.T) {
	selecting := func(f func() ([]string, error)) Victims[Preemption] {
		return Victims[Preemption]{Select: func(Preemption) ([]string, error) { return f() }}
	}
	idle, hung := selecting(func() ([]string, error) { return nil, nil }), make(chan struct{})
	defer close(hung)
	narrow := idle
	narrow.Shape.Max = 30
	for _, c := range []struct {
		suite  Suite
		option Option
		says   string
	}{
		{nil, Seed(1), "nil"},
		{idle, Seed(1), "nothing to do"},
		{idle, Sizes(0, 10), "from 1 to"},
		{narrow, Seed(1), "Max is 30"},
		{Placement[Batch]{Place: func(Batch) (map[string]string, error) { return nodeOfPod{"p0": ""}, nil }}, Seed(1), "nothing to do"},
		{selecting(func() ([]string, error) { return nil, errors.New("no such queue") }), Seed(1), "no such queue"},
		{selecting(func() ([]string, error) { panic("oops") }), Seed(1), "the function failed: panic: oops"},
		{selecting(func() ([]string, error) { <-hung; return nil, nil }), Timeout(time.Millisecond), "took more than 1ms"},
		{Custom[int]{Laws: map[Law]func(int) error{"mine": func(int) error { return nil }}}, Seed(1), "cannot be timed"},
		{NoAlloc[int]{Call: func(int) {}}, Sizes(10), "have no size"},
		{Choice[uint8]{ID: func(n uint8) string { return string(rune(n % 5)) }, Choose: func([]uint8) (int, error) { return 0, nil }}, Seed(1), "only 5 distinct"},
	} {
		if _, err := rotations(c.suite, c.option); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want an error that says %q", err, c.says)
		}
	}
}

func TestCacheLines(t *testing.T) {
	caches := fstest.MapFS{}
	for i, cache := range [][3]string{{"1", "Data", "48K"}, {"1", "Instruction", "32K"}, {"2", "Unified", "1024K"}, {"3", "Unified", ""}} {
		for j, name := range []string{"level", "type", "size"} {
			caches["index"+strconv.Itoa(i)+"/"+name] = &fstest.MapFile{Data: []byte(cache[j] + "\n")}
		}
	}
	if got, want := cacheLines(caches), "l1d-bytes: 49152\nl2-bytes: 1048576\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

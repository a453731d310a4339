package inspect

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/schedkern/schedkern/props/internal/layout/layouttest"
)

type knot struct {
	P     int
	Gang  []knot
	Named map[string]knot
	Any   any
	Next  *knot
	Atom  *atomic.Pointer[knot]
	Sync  *sync.Map
	Keys  map[*knot]int
}

func ring(n int) *knot {
	first := new(knot)
	last := first
	for range n - 1 {
		last.Next = new(knot)
		last = last.Next
	}
	last.Next = first
	return first
}

func TestCyclesOfEveryKind(t *testing.T) {
	for name, tie := range map[string]func(*knot){
		"slice":   func(k *knot) { k.Gang = make([]knot, 1); k.Gang[0] = *k },
		"map":     func(k *knot) { k.Named = map[string]knot{}; k.Named["a"] = *k },
		"list":    func(k *knot) { list := []any{nil}; list[0], k.Any = list, list },
		"any":     func(k *knot) { k.Any = &k.Any },
		"pointer": func(k *knot) { k.Next = k },
		"atomic":  func(k *knot) { k.Atom = new(atomic.Pointer[knot]); k.Atom.Store(k) },
		"sync":    func(k *knot) { k.Sync = new(sync.Map); k.Sync.Store(k, k.Sync) },
		"key":     func(k *knot) { k.Keys = map[*knot]int{k: 1} },
	} {
		take := func(p int) *Value {
			k := &knot{P: p}
			tie(k)
			return Take(k)
		}
		a, b, other := take(1), take(1), take(2)
		if d := (Likeness{ZeroIsAbsent: true}).Diff(a, b); d != nil {
			t.Errorf("%s: equal values differ by %+v", name, d)
		}
		if d := (Likeness{}).Diff(a, other); d == nil || d.Path != ".P" {
			t.Errorf("%s: unequal values differ by %+v", name, d)
		}
		if _, shared := (Likeness{}).Shared(a, a); !shared {
			t.Errorf("%s: a value shares nothing with itself", name)
		}
		var y Variety
		y.Note(a)
		y.Note(other)
		if slices.Contains(y.Constant(), "P") || a.Size() == 0 || a.Traits() == nil || len(a.String()) > 500 {
			t.Errorf("%s: constant %v, size %d, traits %v in %v", name, y.Constant(), a.Size(), a.Traits(), a)
		}
	}
}

func TestDeepChains(t *testing.T) {
	a, b := ring(10_000), ring(10_001)
	if d := (Likeness{}).Diff(Take(a), Take(b)); d != nil {
		t.Errorf("rings of equal items differ by %+v", d)
	}
	last := b
	for last.Next != b {
		last = last.Next
	}
	last.P = 1
	v := Take(b)
	if d := (Likeness{}).Diff(Take(a), v); d == nil || !strings.Contains(d.Path, ".Next.(9977 more steps).Next") {
		t.Errorf("a difference at the far end is %+v", d)
	}
	if got := v.Traits(); !slices.Equal(got, []string{"Next.P"}) || len(v.String()) > 2000 || len(v.Brief()) > 1000 {
		t.Errorf("traits %v in %v, or %s", got, v, v.Brief())
	}
}

func TestBudget(t *testing.T) {
	type buffer struct{ slots []int }
	type pod struct {
		Name string
		log  *buffer
	}
	shared := &buffer{make([]int, 100_000)}
	state := struct{ Pods []pod }{[]pod{{"a", shared}, {"b", shared}}}
	if got := Take(state, "log").String(); got != `{Pods: {{Name: "a"}, {Name: "b"}}}` {
		t.Errorf("with the buffer ignored, got %s", got)
	}
	for want, v := range map[string]any{
		"Pods[].log.slots": state,
		"[].log.slots":     []pod{{log: &buffer{make([]int, 99_000)}}, {log: &buffer{make([]int, 2000)}}},
		"Next":             ring(50_000),
		"":                 make([]struct{}, 1<<30),
	} {
		func() {
			defer func() {
				err, _ := recover().(error)
				var tooLarge *TooLargeError
				if !errors.As(err, &tooLarge) || tooLarge.Path != want || !strings.Contains(err.Error(), "props.Ignore") || !strings.HasPrefix(err.Error(), want) {
					t.Errorf("want the path %q, got %v", want, err)
				}
			}()
			Take(v)
		}()
	}
}

func TestStateThatFieldsDoNotShow(t *testing.T) {
	type holder struct {
		n atomic.Int32
		p atomic.Pointer[int]
		v atomic.Value
		m sync.Map
		q layouttest.Quantity
		f big.Float
	}
	for want, change := range map[string]func(*holder){
		".n 0 3":                  func(h *holder) { h.n.Store(3) },
		".p nil &0":               func(h *holder) { h.p.Store(new(int)) },
		".v nil int64(0)":         func(h *holder) { h.v.Store(int64(0)) },
		`.m["a"] absent 1`:        func(h *holder) { h.m.Store("a", 1) },
		".q 0 1500m":              func(h *holder) { h.q = layouttest.NewQuantity(15, -1) },
		".q 0 2Gi":                func(h *holder) { h.q = layouttest.NewQuantity(2<<30, 0); h.q.Format = "BinarySI" },
		".f 0 1.0000000000009095": func(h *holder) { h.f.SetFloat64(1 + 0x1p-40) },
	} {
		h := new(holder)
		before := Take(h)
		change(h)
		if d := (Likeness{}).Diff(before, Take(h)); d == nil || d.Path+" "+d.A+" "+d.B != want {
			t.Errorf("got %+v, want %s", d, want)
		}
	}
}

func TestQuantitiesAreComparedByValue(t *testing.T) {
	a, b := layouttest.NewQuantity(2000, -3), layouttest.NewQuantity(2, 0)
	_ = a.String()
	if d := (Likeness{}).Diff(Take(a), Take(*b.ToDec())); d != nil {
		t.Errorf("2000m and 2 differ by %+v", d)
	}
	if _, shared := (Likeness{}).Shared(Take(b), Take(b)); !shared {
		t.Error("a plain copy of a decimal quantity counts as independent")
	}
	if _, shared := (Likeness{}).Shared(Take(a), Take(a)); shared || !Take(layouttest.NewQuantity(0, 3)).IsZero() {
		t.Error("a small quantity counts as shared, or 0k is not zero")
	}
}

func TestDifferencesNeverReadTheSame(t *testing.T) {
	long := strings.Repeat("x", 500)
	for _, pair := range [][2]any{
		{int64(0), 0}, {1.0, 1}, {nil, (*int)(nil)}, {[]int{}, []int64{}}, {long + "a", long + "b"}, {make([]int, 500), make([]int, 501)},
	} {
		if d := (Likeness{}).Diff(Take(pair[0]), Take(pair[1])); d == nil || d.A == d.B || len(d.A) > 300 {
			t.Errorf("%T and %T differ by %+v", pair[0], pair[1], d)
		}
	}
}

func TestLines(t *testing.T) {
	type job struct {
		Name     string
		Priority int
		Done     func()
		Empty    struct{}
	}
	if got := Take(job{Name: "a"}).String(); got != `inspect.job{Name: "a", Priority: 0}` {
		t.Errorf("a small struct prints as %s", got)
	}
	queues := map[string][]job{}
	for i := range 900 {
		name := fmt.Sprint("queue-", i%5)
		queues[name] = append(queues[name], job{Name: name})
	}
	for most := 1; most <= 60; most++ {
		got := Take(queues).Lines(most)
		if n := strings.Count(got, "\n") + 1; n > most || n < most-5 || !strings.Contains(got, " more") || strings.Contains(got, "Priority") {
			t.Errorf("in %d lines:\n%s", most, got)
		}
	}
}

func BenchmarkTake(b *testing.B) {
	k := ring(50)
	k.Gang, k.Named = make([]knot, 50), map[string]knot{"a": {Any: layouttest.NewQuantity(1, 3)}, "b": {}}
	for b.Loop() {
		Take(k)
	}
}

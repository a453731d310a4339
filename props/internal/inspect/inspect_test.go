package inspect

import (
	"math"
	"math/big"
	"strings"
	"sync"
	"testing"
	"time"
)

type node struct {
	name   string
	parent *node
	used   map[string]float64
	extra  any
	mu     sync.Mutex
}

func TestString(t *testing.T) {
	loop := &node{extra: nil, name: "a\n", used: map[string]float64{"b": 0.5, "a": math.NaN()}}
	loop.parent = loop
	type wide struct{ A, B, C, D, E, F, G int }
	type pair struct{ x, y int }
	for want, value := range map[string]*Value{
		`&inspect.node{name: "a\n", parent: &(the inspect.node above), used: {"a": NaN, "b": 0.5}, extra: nil}`: Take(loop),
		"inspect.wide{C: 3}":                                   Take(wide{C: 3}),
		"map[inspect.pair][]uint8{{x: 1, y: 2}: {3}}":          Take(map[pair][]byte{{1, 2}: {3}}),
		"{at: 1970-01-01 00:00:00 +0000 UTC, n: &12}":          Take(struct{ at, n any }{time.Unix(0, 0).UTC(), big.NewInt(12)}),
		"[]interface {}{inspect.pair{x: 0, y: 0}, (1+2i)}":     Take([]any{pair{}, 1 + 2i}),
		"[]string{\n  \"" + strings.Repeat("x", 90) + "\",\n}": Take([]string{strings.Repeat("x", 90)}),
	} {
		if got := value.String(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestDiff(t *testing.T) {
	type set = map[int]struct{}
	ring := func(name string) *Value {
		n := &node{parent: &node{name: name}}
		n.parent.parent = n
		return Take(n)
	}
	locked := &node{}
	locked.mu.Lock()
	loose := Likeness{Tolerance: 1e-9, ZeroIsAbsent: true, Ignore: []string{"name"}}
	for _, c := range []struct {
		a, b          *Value
		strict, loose string
	}{
		{Take([]int(nil)), Take([]int{}), "", ""},
		{Take(math.NaN()), Take(math.NaN()), "", ""},
		{Take(&node{}), Take(locked), "", ""},
		{ring("a"), ring("a"), "", ""},
		{ring("a"), ring("b"), `.parent.name "a" "b"`, ""},
		{Take(1.0), Take(1 + 1e-12), " 1 1.000000000001", ""},
		{Take(math.Inf(1)), Take(1.0), " +Inf 1", " +Inf 1"},
		{Take(map[string]int{"a": 0}), Take(map[string]int{"b": 0}), `["a"] 0 absent`, ""},
		{Take(map[int]map[int]int{}), Take(map[int]map[int]int{1: {2: 0}}), "[1] absent {2: 0}", ""},
		{Take(set{}), Take(set{1: {}}), "[1] absent {}", "[1] absent {}"},
		{Take([]any{1}), Take([]any{int8(1)}), "[0] int(1) int8(1)", "[0] int(1) int8(1)"},
		{Take([]int{1}), Take([]int{1, 2}), " {1} {1, 2}", " {1} {1, 2}"},
	} {
		text := func(l Likeness) string {
			if d := l.Diff(c.a, c.b); d != nil {
				return d.Path + " " + d.A + " " + d.B
			}
			return ""
		}
		if strict, lenient := text(Likeness{}), text(loose); strict != c.strict || lenient != c.loose {
			t.Errorf("%v and %v: got %q and %q, want %q and %q", c.a, c.b, strict, lenient, c.strict, c.loose)
		}
	}
}

func TestSetOfPointersThatLeadBack(t *testing.T) {
	type member struct {
		name   string
		used   []int
		others map[*member]struct{}
	}
	a := &member{name: "a", used: []int{1}}
	a.others = map[*member]struct{}{a: {}}
	before := Take(a.others)
	if want := `{&{name: "a", used: {1}, others: (the map[*inspect.member]struct {} above)}}`; before.Brief() != want {
		t.Errorf("got %s, want %s", before.Brief(), want)
	}
	a.used[0]++
	if d := (Likeness{}).Diff(before, Take(a.others)); d == nil || d.B != "2" {
		t.Errorf("a change within a member shows as %+v", d)
	}
}

func TestShared(t *testing.T) {
	type holder struct {
		list  []int
		empty *struct{}
		zone  *time.Location
	}
	a := holder{make([]int, 2, 4), &struct{}{}, time.UTC}
	if path, found := (Likeness{}).Shared(Take(a), Take(holder{a.list[3:3], nil, nil})); path != ".list" || !found {
		t.Errorf("shared spare capacity: got %q, %v", path, found)
	}
	if path, found := (Likeness{}).Shared(Take(a), Take(holder{[]int{0, 0}, a.empty, a.zone})); found {
		t.Errorf("%s cannot be written to, but counts as shared", path)
	}
}

func TestSize(t *testing.T) {
	if got := Take([]map[string]int{{"a": 0, "b": 7}, nil}).Size(); got != 3 {
		t.Errorf("two items and one number that is not zero have size %d", got)
	}
}

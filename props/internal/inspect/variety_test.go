package inspect

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/schedkern/schedkern/props/internal/layout/layouttest"
)

func TestVariety(t *testing.T) {
	type pod struct {
		Name string
		GPU  int
	}
	type state struct {
		Pods     []pod
		Spec     struct{ Overhead, Other struct{ A, B int } }
		Requests map[string]layouttest.Quantity
		Weights  []int
		Parent   *state
		Hook     func()
		Extra    any
		mu       sync.Mutex
		Locks    struct{ sync.RWMutex }
		cache    int
	}
	const always = "Hook Parent Pods[].GPU Requests[] Spec Weights"
	for _, c := range []struct {
		vary      func(s *state, i int)
		constant  string
		onlyNames bool
	}{
		{func(*state, int) {}, "Extra " + always, true},
		{func(s *state, i int) { s.Spec.Other.A = i }, "Extra Hook Parent Pods[].GPU Requests[] Spec.Other.B Spec.Overhead Weights", false},
		{func(s *state, i int) { s.Requests["cpu"] = layouttest.NewQuantity(int64(i), 0) }, "Extra Hook Parent Pods[].GPU Spec Weights", false},
		{func(s *state, i int) { s.Extra = pod{Name: fmt.Sprint(i)} }, "Extra.GPU " + always, true},
		{func(s *state, i int) { s.Extra = []any{0, int8(0)}[i%2] }, always, false},
		{func(s *state, i int) { s.Parent = &state{Parent: &state{Weights: []int{i}}} }, "Extra Hook Pods[].GPU Requests[] Spec Weights", false},
		{func(s *state, _ int) { s.Hook = s.mu.Lock }, "Extra Parent Pods[].GPU Requests[] Spec Weights", false},
	} {
		var y Variety
		for i := range 5 {
			name := fmt.Sprint(i)
			s := &state{Pods: slices.Repeat([]pod{{Name: name}}, i), Requests: map[string]layouttest.Quantity{name: {}}, Weights: []int{1, 2}, cache: i}
			c.vary(s, i)
			y.Note(Take(s, "cache"))
		}
		if got := strings.Join(y.Constant(), " "); got != c.constant || y.OnlyNames() != c.onlyNames {
			t.Errorf("got  %s, %v\nwant %s, %v", got, y.OnlyNames(), c.constant, c.onlyNames)
		}
	}
}

func TestVarietyOfOtherRoots(t *testing.T) {
	type pod struct {
		Name string
		GPU  int
	}
	var none, names, boxed Variety
	for _, name := range []string{"a", "b"} {
		names.Note(Take([]string{name}))
		boxed.Note(Take[any](pod{Name: name}))
	}
	if none.Constant() != nil || none.OnlyNames() || names.OnlyNames() || !slices.Equal(boxed.Constant(), []string{"GPU"}) {
		t.Errorf("constant: %v, %v and %v", none.Constant(), names.Constant(), boxed.Constant())
	}
}

func TestTraitsAndStrings(t *testing.T) {
	type pod struct {
		Name     string
		Priority *int
		Spot     bool
		Requests map[string]layouttest.Quantity
		Start    time.Time
		Tags     map[any]int
	}
	v := Take([]pod{
		{Name: "a", Priority: new(int), Start: time.Unix(1, 0), Tags: map[any]int{"t": 0}},
		{Name: "b", Spot: true, Requests: map[string]layouttest.Quantity{"cpu": layouttest.NewQuantity(1, 0)}},
	})
	if got := v.Traits(); !slices.Equal(got, []string{"[].Requests[]", "[].Spot"}) {
		t.Errorf("traits: %q", got)
	}
	if got := v.Strings(); !slices.Equal(got, []string{"a", "t", "b", "cpu"}) {
		t.Errorf("strings: %q", got)
	}
}

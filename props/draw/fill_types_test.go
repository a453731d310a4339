package draw_test

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"math"
	"math/big"
	"net"
	"net/netip"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	fuzz "github.com/google/gofuzz"

	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
	typed "github.com/schedkern/schedkern/props/draw/testdata/atomic"
	"github.com/schedkern/schedkern/props/draw/testdata/resource"
	"github.com/schedkern/schedkern/props/draw/testdata/usage"
)

const samples = 500

func sample[T any](rules ...draw.Rule) []T {
	gen, values := draw.Fill[T](rules...), make([]T, samples)
	for seed := range values {
		values[seed] = gen(draw.NewSource(uint64(seed)))
	}
	return values
}

func count[T any](values []T, holds func(T) bool) int {
	return len(slices.DeleteFunc(slices.Clone(values), func(v T) bool { return !holds(v) }))
}

// often checks that each claim holds of one value in twenty.
func often[T any](t *testing.T, values []T, claims map[string]func(T) bool) {
	t.Helper()
	for claim, holds := range claims {
		if n := count(values, holds); n < len(values)/20 {
			t.Errorf("%s: in only %d of %d values", claim, n, len(values))
		}
	}
}

func always[T any](t *testing.T, values []T, claims map[string]func(T) bool) {
	t.Helper()
	for claim, holds := range claims {
		if n := count(values, holds); n < len(values) {
			t.Errorf("%s: in only %d of %d values", claim, n, len(values))
		}
	}
}

func TestFillQuantities(t *testing.T) {
	type quantity = resource.Quantity
	thousand := big.NewInt(1000)
	fraction := func(q quantity) int64 { return new(big.Int).Mod(q.Thousandths(), thousand).Int64() }
	within := func(lo, hi int64) func(quantity) bool {
		return func(q quantity) bool {
			amount := new(big.Rat).SetFrac(q.Thousandths(), thousand)
			return q.Valid() && amount.Cmp(big.NewRat(lo, 1)) >= 0 && amount.Cmp(big.NewRat(hi, 1)) <= 0
		}
	}
	often(t, sample[quantity](), map[string]func(quantity) bool{
		"whole":      func(q quantity) bool { return q.Thousandths().Sign() > 0 && fraction(q) == 0 },
		"fractional": func(q quantity) bool { return fraction(q) != 0 },
		"huge":       func(q quantity) bool { return !q.Thousandths().IsInt64() },
	})
	always(t, sample[quantity](), map[string]func(quantity) bool{"allowed by Kubernetes": within(0, math.MaxInt64)})
	always(t, sample[quantity](draw.Within(3, 5000)), map[string]func(quantity) bool{"within the rule": within(3, 5000)})
}

func TestFillNamesResources(t *testing.T) {
	type node struct {
		Capacity resource.List
		Limits   map[string]*resource.Quantity
		Scalars  map[resource.ResourceName]float64
		Used     map[string]int64
		Dominant resource.ResourceName
	}
	unreal := func(name resource.ResourceName) bool { return len(name) < 3 || name == "a-1" }
	often(t, sample[node](), map[string]func(node) bool{
		"the same resource in two maps": func(n node) bool { return n.Capacity["memory"].Valid() && n.Limits["memory"] != nil },
		"a GPU":                         func(n node) bool { return n.Scalars["nvidia.com/gpu"] != 0 },
		"a resource in a plain map":     func(n node) bool { return n.Used["cpu"] != 0 },
		"a name in a plain map":         func(n node) bool { return n.Used["a"] != 0 },
	})
	always(t, sample[node](), map[string]func(node) bool{"real names": func(n node) bool {
		return !unreal(n.Dominant) && !slices.ContainsFunc(slices.Collect(maps.Keys(n.Capacity)), unreal)
	}})
	own := draw.Type(func(*draw.Source) resource.ResourceName { return "fpga" })
	always(t, sample[resource.List](own), map[string]func(resource.List) bool{
		"a rule's names": func(l resource.List) bool { return len(l) == 0 || l["fpga"].Valid() },
	})
}

// A syncMap is a program's typed wrapper.
type syncMap[K comparable, V any] struct{ entries sync.Map }

func (m *syncMap[K, V]) Store(key K, value V) { m.entries.Store(key, value) }

func TestFillAtomics(t *testing.T) {
	type app struct {
		priority atomic.Int32
		done     atomic.Bool
		parent   atomic.Pointer[app]
		user     typed.String
		state    atomic.Value
		tasks    sync.Map
		weights  syncMap[uint8, bool]
	}
	holds := func(m *sync.Map, key, value any) bool {
		for k, v := range m.Range {
			return reflect.TypeOf(k) == reflect.TypeOf(key) && reflect.TypeOf(v) == reflect.TypeOf(value)
		}
		return false
	}
	often(t, sample[*app](), map[string]func(*app) bool{
		"an integer":  func(a *app) bool { return a.priority.Load() < 0 },
		"a flag":      func(a *app) bool { return a.done.Load() },
		"a pointer":   func(a *app) bool { return a.parent.Load() != nil && a.parent.Load().done.Load() },
		"a string":    func(a *app) bool { return a.user.Load() == "b" },
		"a map":       func(a *app) bool { return holds(&a.tasks, "", 0) },
		"a typed map": func(a *app) bool { return holds(&a.weights.entries, uint8(0), true) },
	})
	always(t, sample[*app](), map[string]func(*app) bool{"no guess at a Value": func(a *app) bool { return a.state.Load() == nil }})
	ruled := sample[*app](
		draw.Field("priority", func(*draw.Source) int32 { return 7 }),
		draw.Field("state", func(*draw.Source) string { return "running" }),
		draw.Field("tasks", func(*draw.Source) map[int]string { return map[int]string{1: "a"} }))
	always(t, ruled, map[string]func(*app) bool{"what the rules draw": func(a *app) bool {
		return a.priority.Load() == 7 && a.state.Load() == "running" && holds(&a.tasks, 0, "")
	}})
}

// A shorthand can be parsed from a name, but has more to it.
type shorthand struct {
	name   string
	weight int
}

func (s *shorthand) UnmarshalText(text []byte) error {
	s.name = string(text)
	return nil
}

func TestFillTypesThatParseThemselves(t *testing.T) {
	type instant time.Time
	type spec struct {
		Total   big.Int
		Share   *big.Rat
		Port    resource.IntOrString
		Addr    netip.Addr
		Subnet  netip.Prefix
		IP      net.IP
		Raw     json.RawMessage
		Created struct{ time.Time }
		Seen    instant
		Grace   time.Duration
		Queue   shorthand
		Request struct {
			resource.Quantity
			Count int
		}
	}
	specs := sample[*spec]()
	often(t, specs, map[string]func(*spec) bool{
		"beyond 64 bits":    func(s *spec) bool { return s.Total.BitLen() > 64 },
		"a fraction":        func(s *spec) bool { return s.Share != nil && !s.Share.IsInt() },
		"an int":            func(s *spec) bool { return s.Port.IntVal != 0 },
		"a string":          func(s *spec) bool { return s.Port.StrVal != "" },
		"seconds":           func(s *spec) bool { return s.Grace >= time.Second && s.Grace < time.Minute },
		"beyond the text":   func(s *spec) bool { return s.Queue.weight != 0 },
		"beside a quantity": func(s *spec) bool { return s.Request.Count != 0 && s.Request.Valid() },
	})
	always(t, specs, map[string]func(*spec) bool{
		"an int or a string": func(s *spec) bool {
			return s.Port == resource.IntOrString{IntVal: s.Port.IntVal} || s.Port == resource.IntOrString{Type: 1, StrVal: s.Port.StrVal}
		},
		"addresses": func(s *spec) bool { return s.Addr.IsValid() && s.Subnet.IsValid() && s.IP.To4() != nil },
		"JSON":      func(s *spec) bool { return json.Valid(s.Raw) },
		"times":     func(s *spec) bool { return s.Created.Year() >= 2020 && time.Time(s.Seen).Year() >= 2020 },
	})
}

// The unexported fields of T's own package are not to be filled if T can parse itself.
func TestFillBigNumberOnItsOwn(t *testing.T) {
	always(t, sample[*big.Int](), map[string]func(*big.Int) bool{"normal": func(n *big.Int) bool {
		parsed, _ := new(big.Int).SetString(n.String(), 10)
		return n.Cmp(parsed) == 0
	}})
}

func TestFillLeavesZeroWhatItCannotFill(t *testing.T) {
	type job struct {
		Out     io.Reader
		Done    chan bool
		Hooks   []func()
		Timer   *time.Timer
		Log     bytes.Buffer
		Plugins map[string]any
		mu      *sync.RWMutex
		Usage   usage.Usage
	}
	jobs := sample[*job]()
	always(t, jobs, map[string]func(*job) bool{
		"zero": func(j *job) bool {
			return j.Out == nil && j.Done == nil && j.Hooks == nil && j.Timer == nil && reflect.ValueOf(j.Log).IsZero()
		},
		"an empty map": func(j *job) bool { return j.Plugins != nil && len(j.Plugins) == 0 },
		"a free lock":  func(j *job) bool { return j.mu.TryLock() },
	})
	often(t, jobs, map[string]func(*job) bool{"state in another package of the module": func(j *job) bool { return j.Usage.Bytes() != 0 }})
}

type token [3]byte

func (t *token) Fuzz(c fuzz.Continue) { _, _ = c.Read(t[:]) }

func TestFuzzMethodThatReadsReplays(t *testing.T) {
	gen := draw.Fill[[]token]()
	for seed := range uint64(50) {
		s := stream.Random(seed, "", 0)
		if got, again := gen((*draw.Source)(s)), gen((*draw.Source)(stream.Replay(s.Choices()))); !slices.Equal(got, again) {
			t.Fatalf("drew %v, and replayed %v", got, again)
		}
	}
}

func TestFillWithoutRulesIsPlannedOnce(t *testing.T) {
	type job struct{ A, B, C, D, E, F int }
	s := draw.NewSource(1)
	if n := testing.AllocsPerRun(100, func() { draw.Fill[job]()(s) }); n > 8 {
		t.Errorf("%v allocations for each call", n)
	}
}

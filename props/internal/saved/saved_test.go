package saved

import (
	"fmt"
	"log/slog"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unique"

	"github.com/schedkern/schedkern/props/internal/inspect"
	"github.com/schedkern/schedkern/props/internal/layout/layouttest"
)

func Example() {
	type before struct {
		Name     string
		Priority int32
		Spot     bool
	}
	type after struct {
		Queue    string
		Priority int64
		Name     string
	}
	data, _ := Encode(before{Name: "a", Priority: 3}, nil)
	job, err := Decode[after](data, nil, nil)
	fmt.Printf("%s\n%+v %v\n", data, job, err)
	// Output:
	// {"Name":"a","Priority":3}
	// {Queue: Priority:3 Name:a} <nil>
}

type task struct {
	ID   int
	Gang []task
	Peer *task
}

type everything struct {
	ints    []int64
	floats  []float64
	small   float32
	complex complex128
	texts   map[string]string
	dollars map[string]int
	empty   []int
	noKeys  map[int]int
	keyed   map[*task]*int
	array   [2]uint64
	byID    map[int]*task
	tasks   []task
	twice   **int
	toNil   **int
	count   atomic.Int64
	counter *atomic.Int64
	self    atomic.Pointer[everything]
	latest  atomic.Pointer[task]
	again   *task
	value   atomic.Value
	index   sync.Map
	times   []time.Time
	zone    *time.Location
	big     big.Int
	ratio   *big.Rat
	float   *big.Float
	addr    netip.Prefix
	amounts []layouttest.Quantity
	held    []any
	named   map[string]any
}

func newEverything() *everything {
	one, two := 1, 2
	pointer, decimal := &one, layouttest.NewQuantity(7, 30)
	e := &everything{
		ints:   []int64{math.MinInt64, math.MaxInt64, 0},
		floats: []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0.1, 5e-324, 1 << 60, math.MaxFloat64},
		small:  0.1, complex: complex(1, math.Inf(1)),
		texts:   map[string]string{"<a>": "\xff\x00", "": ""},
		dollars: map[string]int{"$ref": 1, "\xfe": 2},
		empty:   []int{}, noKeys: map[int]int{},
		keyed: map[*task]*int{{ID: 1}: &one, {ID: 1}: &two, nil: nil},
		array: [2]uint64{0, math.MaxUint64}, tasks: make([]task, 3),
		twice: &pointer, toNil: new(*int), again: &task{ID: 9},
		times: []time.Time{{}, time.Unix(1, 2).UTC(), time.Unix(3, 0), time.Unix(1<<40, 5).In(time.FixedZone("odd", 61))},
		zone:  time.FixedZone("", 3600), ratio: big.NewRat(1, 3), float: new(big.Float).SetPrec(200).SetRat(big.NewRat(1, 3)),
		addr:    netip.MustParsePrefix("10.0.0.0/8"),
		amounts: []layouttest.Quantity{layouttest.NewQuantity(15, -1), *decimal.ToDec()},
		named:   map[string]any{},
	}
	e.tasks[1] = task{ID: 1, Gang: e.tasks, Peer: &e.tasks[0]}
	e.byID = map[int]*task{0: &e.tasks[0], 2: &e.tasks[2]}
	e.count.Store(5)
	e.counter = &e.count
	e.self.Store(e)
	e.latest.Store(e.again)
	e.value.Store(task{Peer: e.again})
	e.index.Store("a", int64(1))
	e.index.Store(2, e.again)
	e.big.Lsh(big.NewInt(-1), 100)
	e.held = []any{nil, 0, int64(0), (*task)(nil), &pointer, task{Gang: e.tasks}}
	e.named["self"] = e.named
	return e
}

func mustEncode[T any](t *testing.T, v T, ignore ...string) []byte {
	t.Helper()
	data, err := Encode(v, ignore)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRoundTrip(t *testing.T) {
	data := mustEncode(t, newEverything())
	e, err := Decode(data, nil, func(int) *everything { return newEverything() })
	if err != nil {
		t.Fatalf("%v in %s", err, data)
	}
	if d := (inspect.Likeness{}).Diff(inspect.Take(newEverything()), inspect.Take(e)); d != nil {
		t.Errorf("the value has changed: %+v", d)
	}
	for range 20 {
		if again := mustEncode(t, e); string(again) != string(data) {
			t.Fatalf("first %s\nthen  %s", data, again)
		}
	}
	for name, holds := range map[string]bool{
		"empty is not nil":       e.empty != nil && e.noKeys != nil,
		"negative zero":          math.Signbit(e.floats[3]),
		"pointers into a slice":  e.byID[2] == &e.tasks[2] && e.tasks[1].Peer == &e.tasks[0],
		"a slice within itself":  &e.tasks[1].Gang[0] == &e.tasks[0],
		"pointers in atomics":    e.self.Load() == e && e.latest.Load() == e.again && e.value.Load().(task).Peer == e.again,
		"a pointer to a field":   e.counter == &e.count,
		"a pointer to a pointer": e.held[4] == e.twice && e.toNil != nil,
		"the local zone":         e.times[2].Location() == time.Local,
	} {
		if !holds {
			t.Errorf("lost: %s", name)
		}
	}
}

func TestReorderedFieldsKeepSharing(t *testing.T) {
	shared := &task{ID: 1}
	data := mustEncode(t, struct{ B, A *task }{shared, shared})
	if want := `{"B":{"$id":1,"ID":1},"A":{"$ref":1}}`; string(data) != want {
		t.Errorf("got %s, want %s", data, want)
	}
	if got, err := Decode[struct{ A, New, B *task }](data, nil, nil); err != nil || got.A != got.B || got.A.ID != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func decodeAs[T any](data string) string {
	v, err := Decode[T]([]byte(data), nil, nil)
	if err != nil {
		return err.Error()
	}
	return inspect.Take(v).Brief()
}

func TestChangedTypes(t *testing.T) {
	for _, c := range [][2]string{
		{decodeAs[struct{ N float64 }](`{"N":3}`), "{N: 3}"},
		{decodeAs[struct{ N *atomic.Int64 }](`{"N":3}`), "{N: &3}"},
		{decodeAs[struct{ N int }](`{"Log":{"$set":"1"},"N":3}`), "{N: 3}"},
		{decodeAs[[]struct{ N int8 }](`[{},{"N":300}]`), "[1].N: the saved value 300 does not fit the type int8"},
		{decodeAs[map[string]uint](`{"a":-1}`), `["a"]: the saved value -1 does not fit the type uint`},
		{decodeAs[float64](`9007199254740993`), "the value: the saved value 9007199254740993 does not fit the type float64"},
		{decodeAs[float32](`0.1234567890123`), "the value: the saved value 0.1234567890123 does not fit the type float32"},
		{decodeAs[[1]int](`[1,2]`), "the value: the saved list of 2 does not fit the type [1]int"},
		{decodeAs[task](`{"Peer":{"GPU":1}}`), "Peer.GPU: the type saved.task no longer has this field"},
		{decodeAs[task](`{"ID":"a"}`), `ID: the saved value "a" does not fit the type int`},
		{decodeAs[task](`{"Peer":{"$ref":4}}`), `Peer: it refers to the "$id" "4", which nothing has`},
		{decodeAs[map[any]int](`[[{"$type":"[]interface {}","$value":[]},1]]`), "[0]: the saved key cannot be the key of a map"},
		{decodeAs[[]any](`[{"$type":"gone.T","$value":1}]`), "[0]: it held a gone.T, and none of 200"},
		{decodeAs[struct{ F func() }](`{"F":{"$set":"f"}}`), "F: it was set, but"},
		{decodeAs[int](`1 2`), "the value is not JSON"},
	} {
		if !strings.HasPrefix(c[0], c[1]) {
			t.Errorf("got  %s\nwant %s", c[0], c[1])
		}
	}
}

func TestBorrowing(t *testing.T) {
	type pod struct {
		P      int
		buffer []int
		mu     *sync.Mutex
		log    *slog.Logger
		change func(string) string
	}
	buffer, ignore, drawn := make([]int, 1e6), []string{"buffer"}, 0
	example := func(i int) []pod {
		drawn++
		return []pod{{i, buffer, new(sync.Mutex), slog.Default(), []func(string) string{strings.ToLower, strings.ToUpper}[i%2]}}
	}
	data := mustEncode(t, append(example(7), example(8)[0], pod{}), ignore...)
	drawn = 0
	pods, err := Decode(data, ignore, example)
	if err != nil || len(data) > 400 {
		t.Fatalf("%v in %s", err, data)
	}
	if pods[0].P != 7 || &pods[1].buffer[0] != &buffer[0] || pods[0].mu == pods[1].mu || pods[1].log != slog.Default() ||
		pods[0].change("a") != "A" || pods[1].change("A") != "a" || !reflect.ValueOf(pods[2]).IsZero() || drawn != 2 {
		t.Errorf("after %d examples, %s became %v", drawn, data, inspect.Take(pods, ignore...))
	}
	if _, err := Decode([]byte(`[{"P":1}]`), ignore, example); err != nil || drawn != 2 {
		t.Errorf("with nothing to borrow: %v, after %d examples", err, drawn)
	}
}

func TestWhatCannotBeSaved(t *testing.T) {
	chain := new(task)
	for range 5000 {
		chain = &task{Peer: chain}
	}
	for want, v := range map[string]any{
		"levels deep":     chain,
		"too large":       make([]int, 1e6),
		"cannot be saved": unique.Make("a"),
	} {
		if _, err := Encode(v, nil); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 300 {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Each trial puts one piece of a good file in the place of another.
func TestDamageNeverPanics(t *testing.T) {
	example := newEverything()
	data := string(mustEncode(t, example))
	pieces := regexp.MustCompile(`\{[^{}\[\]]*\}|\[[^{}\[\]]*\]|"[^"]*"|-?\d+|null`).FindAllStringIndex(data, -1)
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		to, from := pieces[random.IntN(len(pieces))], pieces[random.IntN(len(pieces))]
		damaged := data[:to[0]] + data[from[0]:from[1]] + data[to[1]:]
		if _, err := Decode([]byte(damaged), nil, func(i int) *everything { return []*everything{example, nil}[min(i, 1)] }); err != nil {
			refused++
		}
	}
	if refused < 500 {
		t.Errorf("only %d damaged files of 1000 were refused", refused)
	}
}

package draw_test

import (
	"fmt"
	"io"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	fuzz "github.com/google/gofuzz"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/draw/testdata/lock"
)

type priority int32

type selfFilling struct{ n int }

func (s *selfFilling) Fuzz(c fuzz.Continue) { s.n = 100 + c.Intn(3) }

type queue struct {
	Name     string
	priority priority
	weight   float64
	bytes    uint64
	limit    *int8
	children []*queue
	used     map[string][2]bool
	created  time.Time
	own      selfFilling
	lock     sync.Mutex
}

// smallest returns the shrunk value that fault describes, or "" if there is none.
func smallest[T any](t *testing.T, gen func(*draw.Source) T, fault func(T) (string, bool)) string {
	t.Helper()
	found := false
	result := engine.Runner{
		Timeout: time.Minute,
		Wanted:  func(engine.Failure) bool { defer func() { found = true }(); return !found },
		Try: func(trial *engine.Trial) error {
			if text, faulty := fault(gen(trial.Source())); faulty {
				trial.Judge("law", fmt.Errorf("%s", text))
			}
			return nil
		},
	}.Run(t.Context(), engine.Cases{Count: 300}.All())
	if result.Err != nil {
		t.Fatal(result.Err)
	}
	if !found {
		return ""
	}
	return result.Failures[0].Err.Error()
}

func TestFillReachesEdgesAndShrinks(t *testing.T) {
	gen := draw.Fill[*queue]()
	for want, fault := range map[string]func(*queue) (string, bool){
		"-2147483648":                   func(q *queue) (string, bool) { return fmt.Sprint(q.priority), q.priority == math.MinInt32 },
		"-1":                            func(q *queue) (string, bool) { return fmt.Sprint(q.weight), q.weight <= -1 },
		"true":                          func(q *queue) (string, bool) { return "true", q.bytes > math.MaxInt64 },
		"127":                           func(q *queue) (string, bool) { return "127", q.limit != nil && *q.limit == math.MaxInt8 },
		"2":                             func(q *queue) (string, bool) { return fmt.Sprint(len(q.children)), len(q.children) > 1 },
		"map[b:[false true]]":           func(q *queue) (string, bool) { return fmt.Sprint(q.used), q.used["b"][1] },
		"2020-01-01 00:00:01 +0000 UTC": func(q *queue) (string, bool) { return q.created.String(), q.created.Second() > 0 },
		"102":                           func(q *queue) (string, bool) { return fmt.Sprint(q.own.n), q.own.n > 101 },
		"": func(q *queue) (string, bool) {
			return "a nil item or a held lock", (len(q.children) > 0 && q.children[0] == nil) || !q.lock.TryLock()
		},
	} {
		if got := smallest(t, gen, fault); got != want {
			t.Errorf("shrank to %q, want %q", got, want)
		}
	}
}

type plugged struct {
	Out    io.Reader
	Done   chan bool
	Weight priority
	Count  uint8
	Limit  *int64
}

func TestFillRules(t *testing.T) {
	gen := draw.Fill[plugged](
		draw.Type(func(*draw.Source) io.Reader { return strings.NewReader("") }),
		draw.Field("plugged.Weight", func(s *draw.Source) int32 { return int32(s.Int(-2, -1)) }),
		draw.Leave("Done"), draw.Within(3, 300), draw.NoNil())
	if got := smallest(t, gen, func(p plugged) (string, bool) {
		return fmt.Sprint(p), p.Out == nil || p.Done != nil || p.Weight >= 0 || p.Count < 3 || *p.Limit < 3 || *p.Limit > 300
	}); got != "" {
		t.Errorf("the rules allowed %s", got)
	}
}

func TestFillKeepsNamesUnique(t *testing.T) {
	type pod struct{ name, job string }
	gen := draw.Fill[[]pod](draw.Unique("name"))
	repeats := func(field func(pod) string) string {
		return smallest(t, gen, func(pods []pod) (string, bool) {
			seen := map[string]bool{}
			for _, p := range pods {
				seen[field(p)] = true
			}
			return fmt.Sprint(pods), len(seen) < len(pods)
		})
	}
	if names, jobs := repeats(func(p pod) string { return p.name }), repeats(func(p pod) string { return p.job }); names != "" || jobs != "[{a a} {a1 a}]" {
		t.Errorf("names repeat in %q, and jobs in %q", names, jobs)
	}
}

// A lock of another package, such as a deadlock detector, has no field to fill.
func TestFillLeavesAnyLock(t *testing.T) {
	type guarded struct {
		lock lock.Lock
		n    int
	}
	if g := draw.Fill[*guarded](draw.Within(7, 7))(draw.NewSource(1)); g.n != 7 || g.lock != (lock.Lock{}) {
		t.Errorf("filled %+v", g)
	}
}

func TestFillRefusesClearly(t *testing.T) {
	s := draw.NewSource(1)
	for want, fill := range map[string]func(){
		"cannot make up any part of a io.Reader":  func() { draw.Fill[io.Reader]()(s) },
		`has no field "Wieght"`:                   func() { draw.Fill[queue](draw.Leave("Wieght"))(s) },
		"has no int16":                            func() { draw.Fill[queue](draw.Type(func(*draw.Source) int16 { return 0 }))(s) },
		"is a float64, but its rule draws a bool": func() { draw.Fill[queue](draw.Field("weight", (*draw.Source).Bool))(s) },
	} {
		if err := engine.Protect(func() error { fill(); return nil }); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func ExampleFill() {
	type job struct {
		name   string
		weight int
		done   chan bool
	}
	gen := draw.Fill[job](draw.Within(1, 10))
	j := gen(draw.NewSource(1))
	fmt.Println(j.weight >= 1 && j.weight <= 10, j.done == nil, len(j.name) < 30)
	// Output: true true true
}

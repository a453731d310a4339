package sequences

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/kernels/yarn"
	"github.com/schedkern/schedkern/kernels/yarn/yarnref"
)

// A yarnPair is a queue and its reference, which get the same calls. An application's
// id is its index in decimal.
type yarnPair struct {
	policy yarn.Policy
	fast   *yarn.Queue
	ref    *yarnref.Queue
	apps   []yarnref.NamedApp
}

// yarnApps returns n applications. Their keys come from small ranges, so that every
// tie-break is needed. For some seeds their submission numbers ascend.
func yarnApps(n int, seed int64) []yarnref.NamedApp {
	random := rand.New(rand.NewPCG(uint64(n), uint64(seed)))
	apps := make([]yarnref.NamedApp, n)
	for i, seq := range random.Perm(n) {
		app := yarnref.App{Used: random.Int64N(20), Pending: random.Int64N(2), Start: random.Int64N(3) - 1, Cluster: random.Int64N(2), Seq: int64(seq)}
		if seed%2 == 1 {
			app.Cluster, app.Seq = 0, int64(i)
		}
		apps[i] = yarnref.NamedApp{ID: strconv.Itoa(i), App: app}
	}
	return apps
}

// newYarnPair returns queues in which most of n applications are members.
func newYarnPair(sizeBasedWeight bool, n int) *yarnPair {
	p := &yarnPair{policy: yarn.Policy{SizeBasedWeight: sizeBasedWeight}, apps: yarnApps(n, 0)}
	p.fast, p.ref = must(yarn.NewQueue(p.policy, nil)), must(yarnref.NewQueue(sizeBasedWeight, p.apps))
	for i, app := range p.apps {
		must(p.fast.Register(yarn.App(app.App)))
		if i%8 != 0 {
			_ = p.do(yarnCall{Method: "Add", App: i}) // before the queue has grown to its full size
		}
	}
	return p
}

// load gives both queues n other applications and the other policy, and adds most of them.
func (p *yarnPair) load(n int, seed int64) error {
	p.policy.SizeBasedWeight, p.apps = !p.policy.SizeBasedWeight, yarnApps(n, seed)
	p.ref = must(yarnref.NewQueue(p.policy.SizeBasedWeight, p.apps))
	err := p.fast.Load(p.policy, n, func(i int) (used, pending int64, s yarn.Submission, err error) {
		a := p.apps[i]
		return a.Used, a.Pending, yarn.Submission{Start: a.Start, Cluster: a.Cluster, Seq: a.Seq}, nil
	})
	for i := range n {
		if i%8 != 1 {
			err = errors.Join(err, p.do(yarnCall{Method: "Add", App: i}))
		}
	}
	return err
}

type yarnCall struct {
	Method        string
	App           int // an index, or -1 for the head
	Used, Pending int64
}

// yarnMethods are those that a call may name, the likelier ones more than once.
var yarnMethods = []string{"Add", "Add", "Remove", "Update", "Update", "Update", "Set", "Set", "Mark", "Head", "Head", "AppendFirst", "Register"}

// do makes a call on both queues and returns how they disagree, if they do.
func (p *yarnPair) do(c yarnCall) error {
	i := c.App
	if i < 0 {
		if err := p.compareHeads(); err != nil {
			return err
		}
		i = p.fast.Head()
	}
	var event yarnref.Event
	var got error
	switch c.Method {
	case "Add":
		event.Op, got = yarnref.Add, p.fast.Add(i)
	case "Remove":
		event.Op, got = yarnref.Remove, p.fast.Remove(i)
	case "Register":
		event.Op, got = yarnref.Remove, p.registerAgain(i)
	case "Mark":
		event.Op, got = yarnref.Demand, p.fast.Mark(i)
	case "Update":
		event.Used, event.Pending = &c.Used, &c.Pending
		event.Op, got = yarnref.Allocated, p.fast.Update(i, c.Used, c.Pending)
	case "Set":
		event.Used, event.Pending = &c.Used, &c.Pending
		event.Op, got = yarnref.Set, p.fast.Set(i, c.Used, c.Pending)
	case "Reset":
		p.fast.Reset()
		p.ref.Reset()
		return nil
	case "Load":
		return p.load(max(i, 0), c.Used)
	case "Head":
		return p.compareHeads()
	case "AppendFirst":
		return p.compareFirst(i)
	}
	if want := p.ref.Apply(event.Op, strconv.Itoa(i), event.Used, event.Pending); !errors.Is(want, got) {
		return fmt.Errorf("error %w, want %w", got, want)
	}
	return nil
}

// registerAgain forgets an application and makes it known again, which comes to a removal.
func (p *yarnPair) registerAgain(i int) error {
	used, pending, _ := p.fast.Memory(i)
	if err := p.fast.Unregister(i); err != nil {
		return err
	}
	app := yarn.App(p.apps[i].App)
	app.Used, app.Pending = used, pending
	if other := p.apps[0].App; i > 0 {
		if _, err := p.fast.Register(yarn.App{Cluster: other.Cluster, Seq: other.Seq}); !errors.Is(err, yarn.ErrDuplicateApp) {
			return fmt.Errorf("a repeated number gives the error %w", err)
		}
	}
	_, err := p.fast.Register(app)
	return err
}

func (p *yarnPair) compareHeads() error {
	want := "-1"
	for want = range p.ref.Read() {
		break
	}
	if got := p.fast.Head(); strconv.Itoa(got) != want {
		return fmt.Errorf("head %d, want %s", got, want)
	}
	return nil
}

func (p *yarnPair) compareFirst(k int) error {
	want := slices.Collect(p.ref.Read())
	if p.fast.Len() != len(want) {
		return fmt.Errorf("%d members, want %d", p.fast.Len(), len(want))
	}
	got, want := p.fast.AppendFirst(nil, k), want[:max(min(k, len(want)), 0)]
	if !slices.EqualFunc(got, want, func(i int, id string) bool { return strconv.Itoa(i) == id && p.fast.Contains(i) }) {
		return fmt.Errorf("order %v, want %v", got, want)
	}
	return nil
}

func TestYarnQueue(t *testing.T) {
	for _, n := range []int{3, 70} {
		follow(t, fmt.Sprint(n, " applications"), fields{
			"Method":  gen.OneGenOf(methods("Reset", yarnMethods...), methods("Load", yarnMethods...)),
			"App":     gen.OneGenOf(gen.Const(-1), gen.IntRange(0, n), gen.IntRange(0, n)), // n is unknown
			"Used":    gen.OneGenOf(gen.Int64Range(-1, 1), gen.Int64Range(0, 20)),
			"Pending": gen.OneGenOf(gen.Int64Range(0, 1), gen.Int64Range(-1, 1000)),
		}, func(seed int) func(yarnCall) error { return newYarnPair(seed%2 == 1, n).do })
	}
}

// A deep tournament, with many changes between reads, needs longer sequences than gopter's.
func TestYarnLongSequence(t *testing.T) {
	for _, sizeBasedWeight := range []bool{false, true} {
		p, random := newYarnPair(sizeBasedWeight, 1500), rand.New(rand.NewPCG(3, 3))
		for step := range 60_000 {
			c := yarnCall{yarnMethods[random.IntN(len(yarnMethods))], random.IntN(len(p.apps)), random.Int64N(20), random.Int64N(3) * random.Int64N(50)}
			switch {
			case step == 30_000:
				c.Method = "Reset"
			case c.Method == "AppendFirst" && step%50 != 0:
				continue
			case random.IntN(10) == 0:
				c.App = -1
			}
			if err := p.do(c); err != nil {
				t.Fatalf("size-based weight %t, step %d, %v: %v", sizeBasedWeight, step, c, err)
			}
		}
	}
}

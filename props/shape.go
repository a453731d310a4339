package props

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/props/draw"
)

// A Shape says which clusters to generate; the zero Shape is a good start. Its
// methods are generators. They lean toward ties, exact fits and near misses,
// and toward empty, full, over-full and zero-sized nodes.
//
// The laws judge a function on all that is generated, so turn off what the
// function does not know about.
type Shape struct {
	// Resources are the names in use. The default is cpu, memory and gpu. A
	// case may use only some of them.
	Resources []string

	// Max bounds every amount, and the sum of what runs on a node. The default
	// is 2⁴⁰, a terabyte, except that a fifth of the usages and admissions
	// reach 2⁶³-1. Set it to fit a narrower type.
	Max int64

	// MaxItems bounds the length of lists. The default is 24; most are far shorter.
	MaxItems int

	NoOverfull   bool // nothing uses more than its capacity or total
	Weighted     bool // a usage has a weight from 0 to 1000, and not always 1
	NoGuarantees bool // every queue's guarantee is 0
	NoLimits     bool // every queue's limit is at least the capacity
	NoDemands    bool // every queue's demand is the capacity
}

const (
	ordinaryMax = 1 << 40
	huge        = 1 << 30 // from here on, a sum of two may overflow some integer
	maxWeight   = 1000
)

var defaultResources = []string{"cpu", "memory", "gpu"}

func (sh Shape) validate() error {
	if sh.Max < 0 || sh.MaxItems < 0 {
		return fmt.Errorf("the Shape's Max is %d and its MaxItems %d; neither may be negative", sh.Max, sh.MaxItems)
	}
	return nil
}

func (sh Shape) top() int64 { return cmp.Or(sh.Max, ordinaryMax) }

func (sh Shape) items() int { return cmp.Or(sh.MaxItems, 24) }

func (sh Shape) reachesHuge() bool { return sh.top() >= huge }

// narrowed is the shape of one case. In some, each amount fits in 32 bits and
// sums may not, which gets past a check of the input to the arithmetic behind it.
func (sh Shape) narrowed(s *draw.Source) Shape {
	if s.Chance(0.25) {
		sh.Max = min(sh.top(), math.MaxInt32)
	}
	return sh
}

// widened is like narrowed, for a case that may also test for 64-bit overflow.
func (sh Shape) widened(s *draw.Source) Shape {
	narrowed := sh.narrowed(s)
	if s.Chance(0.2) && sh.Max == 0 {
		narrowed.Max = math.MaxInt64
	}
	return narrowed
}

// inPlay draws the resources of one case. Exact fits are rare in many at once.
func (sh Shape) inPlay(s *draw.Source) []string {
	unused := slices.Clone(sh.Resources)
	if len(unused) == 0 {
		unused = slices.Clone(defaultResources)
	}
	return draw.List(s, 1, len(unused), func(int) string {
		i := s.Index(len(unused))
		name := unused[i]
		unused = slices.Delete(unused, i, i+1)
		return name
	})
}

// near draws an amount that is often at or around x, and otherwise below it or anywhere.
func (sh Shape) near(s *draw.Source, x int64) int64 {
	x = min(max(x, 0), sh.top())
	// One layout for every way, so that the shrinker can change the way alone.
	way, top := s.Index(8), sh.top()
	if way >= 2 {
		top = x
	}
	amount := s.Int64(0, top)
	switch way {
	case 5:
		return x
	case 6:
		return min(add(x, 1), sh.top())
	case 7:
		return max(x-1, 0)
	}
	return amount
}

func (sh Shape) amounts(s *draw.Source, resources []string) Resources {
	return draw.Map(s, resources, func(string) int64 { return s.Int64(0, sh.top()) })
}

func (sh Shape) amountsNear(s *draw.Source, resources []string, x Resources) Resources {
	return draw.Map(s, resources, func(name string) int64 { return sh.near(s, x[name]) })
}

func (sh Shape) used(s *draw.Source, resources []string, capacity Resources) Resources {
	used := sh.amountsNear(s, resources, capacity)
	if overfull := s.Chance(0.4); !overfull || sh.NoOverfull {
		for name, amount := range used {
			used[name] = min(amount, capacity[name])
		}
	}
	return used
}

// raised returns used with more of one resource.
func (sh Shape) raised(s *draw.Source, used, capacity Resources) Resources {
	used = maps.Clone(used)
	if len(capacity) > 0 {
		name := draw.OneOf(s, slices.Sorted(maps.Keys(capacity))...)
		top := max(sh.top(), capacity[name])
		if sh.NoOverfull {
			top = capacity[name]
		}
		used[name] = max(used[name], min(add(used[name], 1+s.Int64(0, max(max(capacity[name], 0)-used[name], 1)-1)), top))
	}
	return used
}

// Usage draws a usage.
func (sh Shape) Usage(s *draw.Source) Usage {
	sh = sh.widened(s)
	resources := sh.inPlay(s)
	u := Usage{Total: sh.amounts(s, resources), Weight: 1}
	u.Used = sh.used(s, resources, u.Total)
	if sh.Weighted {
		u.Weight = weight(s)
	}
	return u
}

// weight shrinks toward 1, since 0 is a special case.
func weight(s *draw.Source) int64 {
	w := s.Int64(1, maxWeight)
	if s.Chance(0.15) {
		return 0
	}
	return w
}

// Admission draws an admission.
func (sh Shape) Admission(s *draw.Source) Admission {
	sh = sh.widened(s)
	a := Admission{Held: draw.List(s, 0, sh.items(), func(int) int64 { return s.Int64(0, sh.top()) })}
	a.Asked = s.Int64(0, sh.top())
	held, sum := a.sums()
	a.Limit = sh.near(s, sum)
	if sh.NoOverfull && held > a.Limit {
		a.Held = a.Held[:0]
	}
	return a
}

// Node draws a node. Names may repeat.
func (sh Shape) Node(s *draw.Source) Node { return sh.node(s, sh.inPlay(s), s.Index(100)) }

func (sh Shape) node(s *draw.Source, resources []string, number int) Node {
	n := Node{Name: "n" + strconv.Itoa(number), Capacity: sh.amounts(s, resources)}
	n.Used = sh.used(s, resources, n.Capacity)
	return n
}

// Offer draws an offer.
func (sh Shape) Offer(s *draw.Source) Offer {
	sh = sh.narrowed(s)
	resources := sh.inPlay(s)
	node := sh.node(s, resources, 0)
	return Offer{node, sh.amountsNear(s, resources, node.Free())}
}

// Task draws a task. Names may repeat.
func (sh Shape) Task(s *draw.Source) Task {
	return task(s, "t"+strconv.Itoa(s.Index(100)), sh.amounts(s, sh.inPlay(s)))
}

func task(s *draw.Source, name string, request Resources) Task {
	job := s.Index(5)
	return Task{
		Name:      name,
		Request:   request,
		Priority:  int32(s.Int64(math.MinInt32, math.MaxInt32)),
		Job:       [...]string{"j0", "j1", "j2", "j3", "j4"}[job],
		Queue:     [...]string{"q0", "q0", "q1", "q1", "q2"}[job],
		Start:     s.Int64(0, 1<<30),
		Protected: s.Chance(0.25),
	}
}

// Tasks draws one or more tasks with distinct names: what runs on a node, or a set of victims.
func (sh Shape) Tasks(s *draw.Source) []Task {
	tasks, _ := sh.running(s, sh.inPlay(s), 1)
	return tasks
}

func (sh Shape) running(s *draw.Source, resources []string, least int) (tasks []Task, used Resources) {
	used = Resources{}
	return draw.List(s, least, sh.items(), func(i int) Task {
		request := draw.Map(s, resources, func(name string) int64 { return s.Int64(0, sh.top()-used[name]) })
		for name, amount := range request {
			used[name] = min(add(used[name], amount), sh.top())
		}
		return task(s, "t"+strconv.Itoa(i), request)
	}), used
}

// Preemption draws a preemption. The node is often exactly full, and the
// preemptor often outranks every task.
func (sh Shape) Preemption(s *draw.Source) Preemption {
	sh = sh.narrowed(s)
	resources := sh.inPlay(s)
	tasks, used := sh.running(s, resources, 0)
	p := Preemption{Capacity: used, Tasks: tasks}
	overfull := s.Chance(0.1) && !sh.NoOverfull
	for name, spare := range sh.amounts(s, resources) {
		if overfull {
			p.Capacity[name] = max(used[name]-spare, 0)
		} else {
			p.Capacity[name] = min(add(used[name], spare), sh.top())
		}
	}
	// Ask for about what evicting the first few tasks would leave free.
	room := Preemption{Capacity: p.Capacity, Tasks: tasks[len(tasks)-s.Index(len(tasks)+1):]}.Free()
	p.Preemptor = task(s, "preemptor", sh.amountsNear(s, resources, room))
	if s.Chance(0.6) {
		for _, t := range tasks {
			p.Preemptor.Priority = max(p.Preemptor.Priority, min(t.Priority, math.MaxInt32-1)+1)
		}
	}
	return p
}

// Batch draws a batch.
func (sh Shape) Batch(s *draw.Source) Batch {
	sh = sh.narrowed(s)
	resources := sh.inPlay(s)
	b := Batch{Nodes: draw.List(s, 0, sh.items(), func(i int) Node { return sh.node(s, resources, i) })}
	b.Pods = draw.List(s, 0, sh.items(), func(i int) Task {
		var free Resources
		if i := s.Index(max(len(b.Nodes), 1)); i < len(b.Nodes) {
			free = b.Nodes[i].Free()
		}
		return task(s, "p"+strconv.Itoa(i), sh.amountsNear(s, resources, free))
	})
	return b
}

// Pool draws a pool.
func (sh Shape) Pool(s *draw.Source) Pool {
	sh = sh.narrowed(s)
	p, queue := sh.emptyPool(s)
	p.Queues = draw.List(s, 0, sh.items(), func(i int) Queue { return queue(i, weight(s)) })
	return p
}

// Pools draws a pool for each of some resources.
func (sh Shape) Pools(s *draw.Source) Pools {
	sh = sh.narrowed(s)
	resources := sh.inPlay(s)
	pools, queues := Pools{}, map[string]func(int, int64) Queue{}
	for _, name := range resources {
		pools[name], queues[name] = sh.emptyPool(s)
	}
	draw.List(s, 0, sh.items(), func(i int) struct{} {
		w := weight(s)
		for _, name := range resources {
			pools[name] = Pool{pools[name].Capacity, append(pools[name].Queues, queues[name](i, w))}
		}
		return struct{}{}
	})
	return pools
}

// emptyPool draws a capacity, and returns the generator of its queues.
func (sh Shape) emptyPool(s *draw.Source) (Pool, func(number int, weight int64) Queue) {
	capacity := s.Int64(0, sh.top())
	// A pool either has a kind of bound or not, so that plain pools are common.
	demands, guarantees, limits := s.Bool() && !sh.NoDemands, s.Bool() && !sh.NoGuarantees, s.Bool() && !sh.NoLimits
	impossible, unpromised := s.Chance(0.3), capacity
	bound := func(on bool, otherwise, x int64) int64 {
		if set, amount := s.Chance(0.7), sh.near(s, x); set && on {
			return amount
		}
		return otherwise
	}
	return Pool{Capacity: capacity}, func(number int, weight int64) Queue {
		q := Queue{Name: "q" + strconv.Itoa(number), Weight: weight}
		q.Demand = bound(demands, capacity, capacity)
		q.Guarantee = bound(guarantees, 0, unpromised)
		q.Limit = bound(limits, max(capacity, q.Guarantee), capacity)
		if !impossible {
			q.Guarantee = min(q.Guarantee, unpromised, q.Limit)
		}
		unpromised = max(unpromised-q.Guarantee, 0)
		return q
	}
}

// BusyPool draws a pool whose queues hold some or all of it. Max and MaxItems
// default to 30 and 8, so that moving one unit a round comes to rest soon.
func (sh Shape) BusyPool(s *draw.Source) Pool {
	sh.Max, sh.MaxItems = cmp.Or(sh.Max, 30), cmp.Or(sh.MaxItems, 8)
	p, queue := sh.emptyPool(s)
	idle, weightless := p.Capacity, s.Chance(0.1)
	p.Queues = draw.List(s, 1, sh.items(), func(i int) Queue {
		q := queue(i, weight(s))
		q.Used = min(s.Int64(0, idle), q.Demand, q.Limit)
		if idle -= q.Used; weightless {
			q.Weight = 0
		}
		return q
	})
	if fill := s.Chance(0.8); fill {
		for i, q := range p.Queues {
			more := min(idle, min(q.Demand, q.Limit)-q.Used)
			p.Queues[i].Used, idle = q.Used+more, idle-more
		}
	}
	return p
}

// generatorOf returns gen or, if that is nil, the generator of a type of this
// package, or else one that fills a T.
func generatorOf[T any](gen func(*draw.Source) T) func(*draw.Source) T {
	var sh Shape
	for _, g := range []any{gen, sh.Usage, sh.Admission, sh.Node, sh.Offer, sh.Task, sh.Tasks, sh.Preemption, sh.Batch, sh.Pool, sh.Pools} {
		if g, ok := g.(func(*draw.Source) T); ok && g != nil {
			return g
		}
	}
	return draw.Fill[T]()
}

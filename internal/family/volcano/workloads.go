package volcano

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
)

var workloads = []family.Workload{
	{
		Name: "volcano-deserved-100", Summary: "the entitlements of 100 queues in 4 resources",
		Elements: 100, Vector: true, Reloads: true, Setup: deservedOp.On(Deserved.Recorded("volcano-deserved-100")),
	},
	{
		Name: "volcano-hard-deserved", Summary: "the entitlements of 100 random queues in 2, 3, 5 or 8 resources",
		Elements: 100, Vector: true, HardVariantOf: "volcano-deserved-100", Reloads: true, Setup: deservedOp.On(Deserved.Generated(32, func(i int) deservedIn { return randomClaims(seeded(i), 100, widths[i%len(widths)]) })),
	},
	{
		Name: "volcano-hdrf-event", Summary: "one event in a tree of 125 queues and 1,000 jobs",
		Elements: 1, Vector: true, Setup: eventOp.On(recordedScript),
	},
	{
		Name: "volcano-hard-hdrf-event", Summary: "one event on any of 1,000 jobs, in uneven trees with 2, 3, 5 or 8 resources",
		Elements: 1, Vector: true, HardVariantOf: "volcano-hdrf-event", Setup: eventOp.On(randomScripts(1000, widths...)),
	},
}

var curves = []family.Curve{
	// A round takes n steps, and the rounds grow with the logarithm of the total.
	{Name: "volcano-deserved", Unit: "queues", Growth: "n log n", At: func(n int) family.Setup {
		return Deserved.On(Deserved.Generated(1, func(int) deservedIn { return randomClaims(seeded(n), n, 4) }))
	}},
	{Name: "volcano-event", Unit: "jobs", Growth: "log n", At: func(n int) family.Setup {
		return eventOp.On(randomScripts(n, 4))
	}},
}

var widths = []int{2, 3, 5, 8}

// kinds are the resources of generated clusters, each with a usual grain.
var kinds = []struct {
	name  string
	grain int64
}{
	{"cpu", 1000}, {"memory", 1 << 20}, {"gpu", 1000}, {"pods", 1},
	{"storage", 1 << 20}, {"fpga", 1000}, {"rdma", 1000}, {"hugepages", 1 << 21},
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

// inGrains returns a vector of the first width kinds.
func inGrains(width int, grains func() int64) volcanoref.Resources {
	v := make(volcanoref.Resources, width)
	for _, kind := range kinds[:width] {
		v[kind.name] = grains() * kind.grain
	}
	return v
}

// skewed draws from 0 to 127 with many ties among small values. The mean is about 16.
func skewed(rng *rand.Rand) func() int64 {
	return func() int64 { return rng.Int64N(1 << rng.IntN(8)) }
}

// randomClaims makes queues that want more than the cluster has of some
// resources, and less of others.
func randomClaims(rng *rand.Rand, n, width int) deservedIn {
	in := deservedIn{Total: inGrains(width, func() int64 { return int64(n) * (6 + rng.Int64N(12)) })}
	for range n {
		q := volcanoref.Claim{Weight: 1 << rng.IntN(5), Request: inGrains(width, skewed(rng)), Idle: rng.IntN(20) == 0}
		if rng.IntN(8) == 0 {
			q.Guarantee = inGrains(width, skewed(rng))
		}
		if rng.IntN(4) == 0 {
			q.Capability = inGrains(width, skewed(rng))
		}
		in.Queues = append(in.Queues, q)
	}
	return in
}

func recordedScript() ([]script, error) {
	in, out, err := HDRF.Load("volcano-hdrf-1000")
	return []script{{in: in, steady: &out, tasks: []task{{0, volcanoref.Resources{"cpu": 1000, "memory": 1 << 30, "pods": 1}}}}}, err
}

// randomScripts makes a tree of n jobs for each width.
func randomScripts(n int, widths ...int) family.Inputs[script] {
	return family.Generated(len(widths), func(i int) script { return randomScript(n, widths[i]) })
}

// randomScript has a queue for every 8 jobs, and about 5 queues under each inner
// one. A tenth of the jobs are saturated.
func randomScript(n, width int) script {
	rng := seeded(width)
	in := hdrfIn{Total: inGrains(width, func() int64 { return 1024 * int64(n) }), Queues: []volcanoref.Queue{{Parent: -1, Weight: 1}}}
	for i := range n / 8 {
		in.Queues = append(in.Queues, volcanoref.Queue{Parent: max(0, i/5-rng.IntN(2)), Weight: float64(1 + rng.IntN(5))})
	}
	for range n {
		job := volcanoref.Job{Queue: len(in.Queues) - 1 - rng.IntN(len(in.Queues)*4/5), Allocated: inGrains(width, skewed(rng))}
		if job.Request = job.Allocated; rng.IntN(10) > 0 {
			job.Request = inGrains(width, func() int64 { return 256 })
		}
		in.Jobs = append(in.Jobs, job)
	}
	tasks := lists.Make(min(n, 1024), func(int) task { return task{rng.IntN(n), inGrains(width, skewed(rng))} })
	return script{in: in, tasks: tasks}
}

// A script is an endless series of events: each task is allocated in turn, then
// each is released, and so on.
type script struct {
	in     hdrfIn
	tasks  []task
	steady *hdrfOut // the recorded answer, if it holds after every event
}

type task struct {
	job     int
	amounts volcanoref.Resources
}

// A cursor is a place in a script.
type cursor struct {
	task      int
	releasing bool
}

// advance moves on by one event, and returns the place that it left.
func (c *cursor) advance(tasks int) cursor {
	at := *c
	if c.task++; c.task == tasks {
		*c = cursor{releasing: !c.releasing}
	}
	return at
}

// A player runs a script on one version.
type player struct {
	step  func() error
	state func() hdrfOut
}

// eventOp is the next event of a script.
var eventOp = family.Operation[script]{
	Reference: func(s script) (family.Op, error) { return s.op(s.plain()), nil },
	Fast: func(s script, set isa.Set) (family.Op, error) {
		p, err := s.fast(set)
		return s.op(p), err
	},
}

func (s script) op(p player) family.Op {
	return family.Op{Run: p.step, Check: func() error { return s.check(p) }}
}

// check holds the first events to the reference, and to the recorded answer.
func (s script) check(p player) error {
	model := s.plain()
	for range 2 {
		if err := cmp.Or(p.step(), model.step()); err != nil {
			return err
		}
		if err := sameState(p.state(), model.state(), 0); err != nil {
			return err
		}
		if s.steady != nil {
			if err := sameState(p.state(), *s.steady, shareTolerance); err != nil {
				return err
			}
		}
	}
	return nil
}

// plain recomputes the whole tree after each event.
func (s script) plain() player {
	in := s.in
	in.Jobs = slices.Clone(in.Jobs)
	var c cursor
	var out hdrfOut
	step := func() (err error) {
		at := c.advance(len(s.tasks))
		job := &in.Jobs[s.tasks[at.task].job]
		job.Allocated = maps.Clone(job.Allocated)
		for r, amount := range s.tasks[at.task].amounts {
			if at.releasing {
				amount = -amount
			}
			job.Allocated[r] += amount
		}
		out, err = volcanoref.HDRF(in)
		return err
	}
	return player{step, func() hdrfOut { return out }}
}

func (s script) fast(set isa.Set) (player, error) {
	tree := newDenseTree(s.in)
	amounts := lists.Map(s.tasks, func(t task) []int64 { return tree.vector(t.amounts) })
	h, err := volcano.NewHierarchy(tree.total, tree.queues, tree.jobs, set)
	var c cursor
	step := func() error {
		at := c.advance(len(amounts))
		if at.releasing {
			return h.Deallocate(s.tasks[at.task].job, amounts[at.task])
		}
		return h.Allocate(s.tasks[at.task].job, amounts[at.task])
	}
	return player{step, func() hdrfOut { return tree.read(h, nil) }}, cmp.Or(tree.err, err)
}

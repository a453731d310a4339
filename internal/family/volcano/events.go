package volcano

import (
	"cmp"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
)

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
	tree, err := newDenseTree(s.in)
	if err != nil {
		return player{}, err
	}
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

package props

import (
	"math"
	"strconv"

	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/typical"
)

// This file draws nodes, and the tasks that run on them or want to.

// Node draws a node. Names may repeat.
func (sh Shape) Node(s *draw.Source) Node {
	if typical.Wanted(s) {
		return sh.typicalNode(s, s.Index(math.MaxInt32))
	}
	return sh.node(s, sh.inPlay(s), s.Index(100))
}

func (sh Shape) node(s *draw.Source, resources []string, number int) Node {
	n := Node{Name: "n" + strconv.Itoa(number), Capacity: sh.amounts(s, resources)}
	n.Used = sh.used(s, resources, n.Capacity)
	return n
}

// Offer draws an offer.
func (sh Shape) Offer(s *draw.Source) Offer {
	if typical.Wanted(s) {
		return sh.typicalOffer(s)
	}
	sh = sh.narrowed(s)
	resources := sh.inPlay(s)
	node := sh.node(s, resources, 0)
	return Offer{node, sh.amountsNear(s, resources, node.Free())}
}

// Task draws a task. Names may repeat.
func (sh Shape) Task(s *draw.Source) Task {
	if typical.Wanted(s) {
		return typicalTask(s, sh.scale(typical.NodeCapacity), s.PodName(), s.Index(1000))
	}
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
	if typical.Wanted(s) {
		n := typical.Size(s)
		return typicalTasks(s, sh.scale(n*typical.LargestRequest), "t", n)
	}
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
	if typical.Wanted(s) {
		return sh.typicalPreemption(s)
	}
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
	if typical.Wanted(s) {
		return sh.typicalBatch(s)
	}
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

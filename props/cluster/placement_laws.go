package cluster

import (
	"errors"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/props"
)

// ifValid leaves a decision that makes no sense to the one law that says so.
func ifValid(check func(turn) error) func(turn) error {
	return func(t turn) error {
		if broken(t.valid()) {
			return props.ErrNotExercised
		}
		return check(t)
	}
}

func (t turn) valid() error {
	for i, name := range t.Evict {
		if _, pod := t.before.pod(name); !pod.runs() || slices.Contains(t.Evict[:i], name) {
			return fmt.Errorf("%q is evicted, but is no pod that runs", name)
		}
	}
	for i, b := range t.Bind {
		switch _, pod := t.before.pod(b.Pod); {
		case pod.Name == "":
			return fmt.Errorf("%q is no pod", b.Pod)
		case index(t.before.Nodes, b.Node) < 0:
			return fmt.Errorf("%s goes to %q, which is no node", b.Pod, b.Node)
		case pod.Gated:
			return fmt.Errorf("%s is gated", b.Pod)
		case pod.Terminating, pod.runs() && !slices.Contains(t.Evict, b.Pod):
			return fmt.Errorf("%s runs already", b.Pod)
		case slices.ContainsFunc(t.Bind[:i], func(other Binding) bool { return other.Pod == b.Pod }):
			return fmt.Errorf("%s is bound twice", b.Pod)
		}
	}
	return exercisedIf(!t.empty())
}

// overdrawn names a resource of the request of which less than nothing is free.
func overdrawn(owner string, request, capacity, free props.Resources) error {
	for _, resource := range needed(request) {
		if free[resource] < 0 {
			return fmt.Errorf("%s has %d %s, and ends with %d in use", owner, capacity[resource], resource, capacity[resource]-free[resource])
		}
	}
	return nil
}

func (t turn) withinCapacity() error {
	return each(t.Bind, func(b Binding) error {
		_, pod := t.after.pod(b.Pod)
		return overdrawn(b.Node, pod.Request, t.after.node(b.Node).Capacity, t.after.Free(b.Node))
	})
}

func (t turn) selects() error {
	return each(t.Bind, func(b Binding) error {
		job, _ := t.after.pod(b.Pod)
		switch node := t.after.node(b.Node); {
		case node.Unschedulable:
			return fmt.Errorf("%s goes to %s, which is unschedulable", b.Pod, b.Node)
		case !job.selects(node):
			return fmt.Errorf("%s goes to %s, which its job does not select", b.Pod, b.Node)
		}
		return exercisedIf(len(job.NodeSelector) > 0 || slices.ContainsFunc(t.after.Nodes, func(n Node) bool { return n.Unschedulable }))
	})
}

func (t turn) withinLimits() error {
	c := t.before.Apply(Decision{Evict: t.Evict}).drained()
	return each(t.Bind, func(b Binding) error {
		job, pod := c.pod(b.Pod)
		if err := c.overLimit(job.Queue, pod.Request); err != nil {
			return fmt.Errorf("%s is placed, but %w", b.Pod, err)
		}
		c = c.Apply(Decision{Bind: []Binding{b}})
		return nil
	})
}

func (t turn) wholeGangs() error {
	return each(t.after.Jobs, func(job Job) error {
		started := job.MinPods > 1 && len(t.started(job)) > 0
		if running := count(job.Pods, Pod.stays); started && running < job.MinPods {
			return fmt.Errorf("%s needs %d pods, and starts with %d", job.Name, job.MinPods, running)
		}
		return exercisedIf(started)
	})
}

// leftOut returns the jobs that still have pods ready to run.
func (t turn) leftOut() []Job {
	return filter(t.after.Jobs, func(j Job) bool { return count(j.Pods, Pod.ready) > 0 })
}

func (t turn) complete() error {
	return each(t.leftOut(), func(job Job) error {
		if t.after.surelyStarts(job.Name) {
			return fmt.Errorf("%s is left waiting, though there is room for it", job.Ready()[0].Name)
		}
		return nil
	})
}

func (t turn) exhaustive() error {
	return each(t.leftOut(), func(job Job) error {
		if t.after.canStart(job.Name) {
			return fmt.Errorf("%s is left waiting, though there is a way to place it", job.Name)
		}
		return nil
	})
}

// mustProgress reports whether any correct scheduler starts something. One may
// serve its jobs strictly in turn, hold a queue to its fair share, or leave pods
// that request nothing to another pass.
func (c Cluster) mustProgress() bool {
	waiting := filter(c.Jobs, Job.waits)
	return len(waiting) > 0 && every(waiting, func(job Job) bool {
		return job.Queue == waiting[0].Queue && every(c.Path(job.Queue), func(q Queue) bool { return q.Weight > 0 }) &&
			every(job.Pods, func(p Pod) bool { return !p.Gated && !p.Terminating && !p.bestEffort() }) && c.surelyStarts(job.Name)
	})
}

func (t turn) progress() error {
	if !t.before.mustProgress() {
		return props.ErrNotExercised
	}
	if len(t.Bind) == 0 {
		return errors.New("nothing is placed, though there is room for " + t.before.Pending().Name)
	}
	return nil
}

func (t turn) byPriority() error {
	return each(t.leftOut(), func(job Job) error {
		lower := func(b Binding) bool {
			other, _ := t.before.pod(b.Pod)
			return other.Queue == job.Queue && other.Priority < job.Priority
		}
		// Pods beyond a gang's minimum may yield to other gangs.
		i := slices.IndexFunc(t.Bind, lower)
		if i < 0 || (job.MinPods > 0 && count(job.Pods, Pod.stays) >= job.MinPods) {
			return props.ErrNotExercised
		}
		if t.before.Apply(Decision{Bind: slices.DeleteFunc(slices.Clone(t.Bind), lower)}).surelyStarts(job.Name) {
			return fmt.Errorf("%s is left waiting, while %s is placed with a lower priority", job.Name, t.Bind[i].Pod)
		}
		return nil
	})
}

func ignoresGated(t placement) error {
	if every(t.In.Jobs, func(j Job) bool { return every(j.Pods, func(p Pod) bool { return !p.Gated }) }) {
		return props.ErrNotExercised
	}
	return keptOut(t, t.In.ungated(), "the gated pods")
}

func leavesNothing(t placement) error {
	turn := newTurn(t.In, t.Out)
	return each(turn.leftOut(), func(gang Job) error {
		if gang.MinPods < 2 || count(gang.Pods, Pod.runs) > 0 {
			return props.ErrNotExercised
		}
		smaller := t.In
		smaller.Jobs = filter(t.In.Jobs, func(j Job) bool { return j.Name != gang.Name })
		return keptOut(t, smaller, gang.Name+", which is refused,")
	})
}

// keptOut looks for a job that gets more in a cluster without some bystanders.
// It must have had room as it was, for else a tie between nodes could be the cause.
func keptOut(t placement, smaller Cluster, bystanders string) error {
	with := newTurn(t.In, t.Out)
	return each(with.leftOut(), func(job Job) error {
		if index(smaller.Jobs, job.Name) < 0 || broken(with.valid()) {
			return props.ErrNotExercised
		}
		if !with.after.surelyStarts(job.Name) {
			return nil
		}
		d, err := t.Ask(smaller.clone())
		if err == nil && len(newTurn(smaller, d).started(job)) > len(with.started(job)) {
			return fmt.Errorf("%s is left waiting though it has room; without %s it is placed", job.Name, bystanders)
		}
		return err
	})
}

package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/props"
)

// An eviction is a set of victims for a job. After it they are gone, and the job still waits.
type eviction struct {
	turn
	job      Job
	on       Feature
	eligible func(preemptor, victim Job) bool
}

// of returns the eviction of other victims for the same job.
func (e eviction) of(victims []string) eviction {
	e.Decision, e.after = Decision{Evict: victims}, e.before.less(victims)
	return e
}

func (c Cluster) less(pods []string) Cluster {
	return c.withPods(func(p *Pod) bool { return !p.runs() || !slices.Contains(pods, p.Name) })
}

// works reports whether every scheduler would accept these victims, and start the job.
func (e eviction) works() bool {
	if broken(e.eachVictim(e.keepsGang)) || !e.after.surelyStarts(e.job.Name) {
		return false
	}
	return !e.on.has(Guarantees) || !slices.ContainsFunc([]error{e.keepsGuarantees(), e.withinGuarantee(), e.fromBorrowers(len(e.before.Queues))}, broken)
}

// candidates returns the eligible pods that pass a test.
func (e eviction) candidates(test func(Job, Pod) bool) (names []string) {
	for job, pod := range e.before.Pods() {
		if pod.stays() && e.eligible(e.job, job) && test(job, pod) {
			names = append(names, pod.Name)
		}
	}
	return names
}

// eachVictim checks those that ran, and were not on their way out.
func (t turn) eachVictim(check func(Job, Pod) error) error {
	return each(t.Evict, func(name string) error {
		if job, pod := t.before.pod(name); pod.stays() {
			return check(job, pod)
		}
		return props.ErrNotExercised
	})
}

func (e eviction) distinct() error {
	for i, name := range e.Evict {
		if slices.Contains(e.Evict[:i], name) {
			return fmt.Errorf("%s is listed twice", name)
		}
	}
	return exercisedIf(len(e.Evict) > 0)
}

func (e eviction) allEligible() error {
	return each(e.Evict, func(name string) error {
		switch job, pod := e.before.pod(name); {
		case !pod.runs():
			return fmt.Errorf("%q is no pod that runs", name)
		case !e.eligible(e.job, job):
			return fmt.Errorf("%s is not eligible", name)
		}
		return nil
	})
}

func (e eviction) sufficient() error {
	switch c := e.after.drained(); {
	case e.empty():
		return props.ErrNotExercised
	case !c.mayStart(e.job.Name, nil) && len(e.Evict) > 0:
		return fmt.Errorf("they are evicted in vain: with them gone, %s still cannot start", e.job.Name)
	case len(e.Bind) > 0 && !c.mayStart(e.job.Name, e.Bind):
		return fmt.Errorf("with the victims gone, %s cannot start where it is sent", e.job.Name)
	}
	return nil
}

func (e eviction) needed() error {
	fits := e.before.surelyStarts(e.job.Name) && e.wholeJob()
	if fits && len(e.Evict) > 0 {
		return fmt.Errorf("%s has room already", e.job.Name)
	}
	return exercisedIf(fits)
}

// wholeJob reports whether the job needs all its ready pods. If it does not,
// a scheduler may well make room for more than the minimum.
func (e eviction) wholeJob() bool { return len(e.job.Ready()) <= e.job.missing() }

func (e eviction) awaited() error {
	if !e.wholeJob() || e.before.surelyStarts(e.job.Name) || !e.before.drained().surelyStarts(e.job.Name) {
		return props.ErrNotExercised
	}
	if err := e.eachVictim(func(_ Job, pod Pod) error {
		return fmt.Errorf("%s is evicted, though %s has room once the terminating pods are gone", pod.Name, e.job.Name)
	}); broken(err) {
		return err
	}
	return nil
}

func (e eviction) notAgain() error {
	return each(e.Evict, func(name string) error {
		if _, pod := e.before.pod(name); pod.Terminating {
			return fmt.Errorf("%s is terminating already", name)
		}
		return nil
	})
}

func (e eviction) minimal() error {
	return e.eachVictim(func(_ Job, pod Pod) error {
		if e.wholeJob() && e.of(without(e.Evict, pod.Name)).works() {
			return fmt.Errorf("%s can be put back, and %s still has room", pod.Name, e.job.Name)
		}
		return exercisedIf(e.wholeJob())
	})
}

// someWork looks for victims that work among those that pass a test. It tries
// only what a greedy scheduler would find too: all that nothing protects, or one alone.
func (e eviction) someWork(test func(Job) bool) (victims []string, found bool) {
	unprotected := e.candidates(func(job Job, _ Pod) bool {
		return test(job) && job.MinPods < 2 && every(e.before.branch(job.Queue, e.job.Queue), func(q Queue) bool { return len(q.Guarantee) == 0 })
	})
	if e.of(unprotected).works() {
		return unprotected, true
	}
	for _, name := range e.candidates(func(job Job, _ Pod) bool { return test(job) }) {
		if one := []string{name}; e.of(one).works() {
			return one, true
		}
	}
	return nil, false
}

func (e eviction) complete() error {
	if !e.wholeJob() || e.before.drained().mayStart(e.job.Name, nil) {
		return props.ErrNotExercised
	}
	victims, found := e.someWork(func(Job) bool { return true })
	if found && len(e.Evict) == 0 {
		return fmt.Errorf("nobody is evicted, though evicting %v would make room. If some jobs are not eligible, set the suite's Eligible", victims)
	}
	return exercisedIf(found)
}

// lowest and noSwap compare priorities only within a queue, since the order of queues may come first.
func (e eviction) lowest() error {
	return e.eachVictim(func(job Job, pod Pod) error {
		if _, found := e.someWork(func(j Job) bool { return j.Queue == job.Queue && j.Priority < job.Priority }); found && e.wholeJob() {
			return fmt.Errorf("%s has priority %d, but there is room without evicting any pod that high", pod.Name, job.Priority)
		}
		return exercisedIf(e.wholeJob())
	})
}

func (e eviction) noSwap() error {
	return e.eachVictim(func(job Job, victim Pod) error {
		spared := e.candidates(func(j Job, p Pod) bool {
			return e.wholeJob() && p.Node == victim.Node && j.Queue == job.Queue && j.Priority < job.Priority && !slices.Contains(e.Evict, p.Name)
		})
		for _, name := range spared {
			if e.of(append(without(e.Evict, victim.Name), name)).works() {
				return fmt.Errorf("%s could be evicted in place of %s, which has a higher priority", name, victim.Name)
			}
		}
		return nil
	})
}

func (e eviction) useful() error {
	return e.eachVictim(func(job Job, victim Pod) error {
		if slices.ContainsFunc(job.Pods, func(p Pod) bool {
			return (p.Name == victim.Name || (job.MinPods > 1 && slices.Contains(e.Evict, p.Name))) && e.frees(job, p)
		}) {
			return nil
		}
		return errors.New(victim.Name + " holds nothing that " + e.job.Name + " can use")
	})
}

// frees reports whether a victim holds what the job asks for: on a node that it
// may go to, or under a limit that both are under.
func (e eviction) frees(job Job, victim Pod) bool {
	c, request := e.before, e.job.Request()
	near := e.job.selects(c.node(victim.Node))
	if len(e.Bind) >= e.job.missing() {
		near = slices.ContainsFunc(e.Bind, func(b Binding) bool { return b.Node == victim.Node })
	}
	limited := slices.ContainsFunc(c.Path(job.Queue), func(q Queue) bool {
		return c.within(e.job.Queue, q.Name) && cmp.Or(len(q.Limit), len(q.BorrowLimit), len(q.Guarantee)) > 0
	})
	overfull := c.Free(victim.Node)
	wanted := slices.ContainsFunc(needed(victim.Request), func(resource string) bool { return request[resource] > 0 || overfull[resource] < 0 })
	devices := len(victim.Containers) > 0 && slices.ContainsFunc(e.job.Pods, func(p Pod) bool { return len(p.Containers) > 0 })
	return (near && (wanted || devices)) || (limited && len(needed(victim.Request)) > 0)
}

func (t turn) gangsSurvive() error {
	return t.eachVictim(func(job Job, victim Pod) error {
		if job.MinPods < 2 || count(job.Pods, Pod.stays) < job.MinPods {
			return props.ErrNotExercised
		}
		return t.keepsGang(job, victim)
	})
}

func (t turn) keepsGang(job Job, _ Pod) error {
	if left := count(t.after.job(job.Name).Pods, Pod.stays); left > 0 && left < job.MinPods {
		return fmt.Errorf("%s needs %d pods, and is left with %d", job.Name, job.MinPods, left)
	}
	return nil
}

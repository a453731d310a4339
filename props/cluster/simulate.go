package cluster

import (
	"math"
	"slices"

	"github.com/schedkern/schedkern/props"
)

// patience is how many cycles in a row must do nothing for a scheduler to be at rest.
const patience = 3

// A history is a run of a scheduler. It is neither at rest nor restless if an
// error or a decision that makes no sense cut it short.
type history struct {
	cycles           []cycle
	end              Cluster
	atRest, restless bool

	trial *props.Trial[Cluster, []Decision]
}

type cycle struct {
	turn
	second int64
}

// replay rebuilds a run from its decisions.
func replay(c Cluster, decisions []Decision) history {
	return simulate(c, func(Cluster, []Job, []Pod) (d Decision, _ bool) {
		if len(decisions) > 0 {
			d, decisions = decisions[0], decisions[1:]
		}
		return d, true
	})
}

// simulate calls decide for each cycle, with what has changed since the last, until it returns false.
func simulate(c Cluster, decide func(now Cluster, arrived []Job, left []Pod) (Decision, bool)) (h history) {
	w := world{Cluster: c, future: c.Jobs, ends: map[string]int64{}}
	w.Jobs = nil
	pods := 0
	for range c.Pods() {
		pods++
	}
	for idle, sinceChange := 0, 0; ; w.second++ {
		left, arrived := w.leave(), w.arrive()
		if len(left)+len(arrived) > 0 {
			idle, sinceChange = 0, 0
		}
		d, ok := decide(w.Cluster, arrived, left)
		t := newTurn(w.Cluster, d)
		if !d.empty() || idle == 0 { // an idle cycle after another says nothing new
			h.cycles = append(h.cycles, cycle{t, w.second})
		}
		if !ok || broken(t.valid()) {
			return h
		}
		w.Cluster, h.end = t.after, t.after
		w.setEnds()
		if idle++; !d.empty() {
			idle = 0
		}
		// Moving one pod a cycle, each may displace all that rank below it.
		if sinceChange++; idle == 0 && sinceChange > 20+pods*pods {
			h.restless = true
			return h
		}
		if idle >= patience {
			due := w.due()
			if h.atRest = due == math.MaxInt64; h.atRest {
				return h
			}
			w.second = max(w.second, due-1)
		}
	}
}

// A world is a cluster at one second, and what is due to happen to it.
type world struct {
	Cluster
	second int64
	future []Job
	ends   map[string]int64 // when each running job with a duration will leave
}

func (w *world) arrive() []Job {
	here := func(j Job) bool { return j.Created <= w.second || slices.ContainsFunc(j.Pods, Pod.runs) }
	arrived := filter(w.future, here)
	w.future, w.Jobs = filter(w.future, func(j Job) bool { return !here(j) }), slices.Concat(w.Jobs, arrived)
	return arrived
}

func (w *world) leave() (left []Pod) {
	var jobs []Job
	for _, job := range w.Jobs {
		end, timed := w.ends[job.Name]
		goes := func(p Pod) bool { return p.Terminating || (timed && end <= w.second) }
		left = append(left, filter(job.Pods, goes)...)
		if job.Pods = filter(job.Pods, func(p Pod) bool { return !goes(p) }); len(job.Pods) > 0 {
			jobs = append(jobs, job)
		} else {
			delete(w.ends, job.Name)
		}
	}
	w.Jobs = jobs
	return left
}

// setEnds starts the clock of each job that has begun to run, and stops that of
// one which has lost all its pods.
func (w *world) setEnds() {
	for _, job := range w.Jobs {
		if _, timed := w.ends[job.Name]; !slices.ContainsFunc(job.Pods, Pod.stays) {
			delete(w.ends, job.Name)
		} else if !timed && job.Duration > 0 {
			w.ends[job.Name] = w.second + job.Duration
		}
	}
}

// due is the second at which a job next arrives or leaves.
func (w *world) due() int64 {
	due := int64(math.MaxInt64)
	for _, job := range w.future {
		due = min(due, job.Created)
	}
	for _, end := range w.ends {
		due = min(due, end)
	}
	return due
}

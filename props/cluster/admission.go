package cluster

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/props"
)

// An Admission is the suite for a function that says whether a job may start
// under the quotas of a queue tree. One job waits, which is [Cluster.Pending].
// The one node has room for all jobs and guarantees, so only the tree decides.
// The Shape starts with [Nesting] and [Limits].
//
// By default it checks [QueueWithinLimits], [AdmissionAdmits] and [GangMinimum].
// You may claim [AdmissionLends], [GangIgnoresGated] and [props.CallAnyOrder].
type Admission[In any] struct {
	Admit func(In) (bool, error)

	// The inputs, as the package's documentation describes.
	Shape  Shape
	Adjust func(*Cluster)
	Build  func(Cluster) In
}

type admission = *props.Trial[Cluster, bool]

var admissionLaws = []law[admission]{{
	name: QueueWithinLimits, about: Limits | Borrowing, check: admitsWithinLimits,
	says: "A job is not admitted if that takes its queue or an ancestor over a limit.", needs: "a job that does not fit",
}, {
	name: AdmissionAdmits, check: func(t admission) error { return admits(t, t.In.mayReserve()) },
	says: "A job that keeps its queue and every ancestor within their limits is admitted.", needs: "a job that fits",
}, {
	name: AdmissionLends, claim: true, about: Guarantees, check: func(t admission) error { return admits(t, false) },
	says: "A job that fits is admitted, even if it needs the idle guarantee of another queue.", needs: "a job that fits",
}, {
	name: GangMinimum, about: Gangs, check: admitsWholeGangs,
	says: "A gang is not admitted with fewer pods that can run than its minimum.", needs: "a gang that is short of pods",
}, {
	name: GangIgnoresGated, claim: true, about: Gates, check: admissionIgnoresGated,
	says: "A pod that cannot run changes no answer.", needs: "a job with a gated pod and another",
}}

// Plan implements [props.Suite].
func (a Admission[In]) Plan() (*props.Plan, error) {
	if a.Admit == nil {
		return nil, missing("Admit")
	}
	in := inputs[In]{admitting, a.Shape, a.Adjust, a.Build}
	return plan(in, props.Model[Cluster, In, bool]{
		Name: "admission", Rules: rules(in.features(), admissionLaws, onTrial), Reorder: Cluster.reversed,
		Call: func(_ Cluster, in In, _ func()) (bool, error) { return a.Admit(in) },
		Timed: func(in In) func() error {
			return func() error {
				admitted, err := a.Admit(in)
				if err == nil && !admitted {
					return props.ErrNotExercised
				}
				return err
			}
		},
	})
}

// leastRequest is, in each resource, the least that the pods which a job is missing can request.
func (j Job) leastRequest() props.Resources {
	least, ready := props.Resources{}, j.Ready()
	for resource := range j.Request() {
		slices.SortFunc(ready, func(a, b Pod) int { return cmp.Compare(a.Request[resource], b.Request[resource]) })
		for _, pod := range ready[:min(j.missing(), len(ready))] {
			least[resource] += pod.Request[resource]
		}
	}
	return least
}

func admitsWithinLimits(t admission) error {
	job := t.In.Pending()
	err := t.In.drained().overLimit(job.Queue, job.leastRequest())
	if t.Out && err != nil {
		return fmt.Errorf("%s is admitted, but %w", job.Name, err)
	}
	return exercisedIf(err != nil)
}

func admits(t admission, reserves bool) error {
	job := t.In.Pending()
	if !every(job.Pods, Pod.ready) || len(job.Pods) < job.MinPods || !t.In.withinLimits(job.Queue, job.Request(), reserves) {
		return props.ErrNotExercised
	}
	if !t.Out {
		return fmt.Errorf("%s is turned down, though it takes no queue over a limit", job.Name)
	}
	return nil
}

func admitsWholeGangs(t admission) error {
	job := t.In.Pending()
	short := job.MinPods > 1 && len(job.Ready()) < job.missing()
	if t.Out && short {
		return fmt.Errorf("%s is admitted, but it needs %d pods and only %d can run", job.Name, job.missing(), len(job.Ready()))
	}
	return exercisedIf(short)
}

func admissionIgnoresGated(t admission) error {
	if job := t.In.Pending(); len(job.Ready()) == 0 || every(job.Pods, Pod.ready) {
		return props.ErrNotExercised
	}
	admitted, err := t.Ask(t.In.ungated().clone())
	if err == nil && admitted != t.Out {
		return fmt.Errorf("without the gated pods it is %v", admitted)
	}
	return err
}

// ungated is the cluster without its gated pods, or the jobs that have no others.
func (c Cluster) ungated() Cluster {
	c = c.withPods(func(p *Pod) bool { return !p.Gated })
	c.Jobs = filter(c.Jobs, func(j Job) bool { return len(j.Pods) > 0 })
	return c
}

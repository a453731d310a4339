package drf

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/props/draw"
)

type ledgerTrial = family.Trial[drfref.LedgerIn, drfref.LedgerOut]

func (r rule) ledgerLaws() []family.Law[drfref.LedgerIn, drfref.LedgerOut] {
	all := []family.Law[drfref.LedgerIn, drfref.LedgerOut]{
		{Name: "drf.conservation", Says: "Every share is that of the opening holding, plus allocations, less deallocations.", Check: r.ledgerConserves, OnRefusal: true},
		{Name: "drf.undo", Says: "An allocation and the same deallocation restore every share.", Check: r.ledgerUndoes},
		{Name: "drf.fresh_start", Says: "After it is reopened, a ledger answers as a new one does.", Check: ledgerStartsFresh},
		{Name: unknownJobsName, Says: unknownJobsSays, Check: ledgerIgnoresUnknownJobs, OnRefusal: true},
		zeroPadding[drfref.LedgerIn, drfref.LedgerOut](ledgerSumsAreFixed, ledgerNames, padLedger),
	}
	if r.hasNamespaces() {
		all = slices.Insert(all, 2, family.Law[drfref.LedgerIn, drfref.LedgerOut]{
			Name: "drf.namespace_covers_jobs", Says: "A namespace's share is at least that of each of its jobs.", Check: r.namespacesCoverJobs,
		})
	}
	return all
}

func ledgerNames(in drfref.LedgerIn) []string {
	return lists.Keys(append(ledgerVectors(in), in.Nodes...)...)
}

func padLedger(in drfref.LedgerIn, pad func(resources) resources) drfref.LedgerIn {
	in.Jobs = lists.Edited(in.Jobs, func(job *drfref.LedgerJob) {
		job.Tasks = lists.Edited(job.Tasks, func(task *drfref.Task) { task.Request = pad(task.Request) })
	})
	in.Events = lists.Edited(in.Events, func(event *drfref.Event) {
		if event.Op != drfref.Reopen {
			event.Request = pad(event.Request)
		}
	})
	return in
}

// A tally is holdings in exact arithmetic, with no rules for taking.
type tally struct {
	namespaceOf      map[string]string
	jobs, namespaces map[string]resources
}

func newTally(jobs []drfref.Job) tally {
	t := tally{map[string]string{}, map[string]resources{}, map[string]resources{}}
	for _, job := range jobs {
		t.namespaceOf[job.ID], t.jobs[job.ID] = job.Namespace, sum(job.Allocated)
		t.namespaces[job.Namespace] = sum(t.namespaces[job.Namespace], job.Allocated)
	}
	return t
}

// move adds a multiple of request to a job, and reports whether the job is known.
func (t tally) move(job string, request resources, times float64) bool {
	namespace, known := t.namespaceOf[job]
	if known {
		add(t.jobs[job], request, times)
		add(t.namespaces[namespace], request, times)
	}
	return known
}

func openingTally(in drfref.LedgerIn) tally {
	return newTally(lists.Map(in.Jobs, func(job drfref.LedgerJob) drfref.Job {
		return drfref.Job{ID: job.ID, Namespace: job.Namespace, Allocated: openingHolding(job)}
	}))
}

// conserved returns the shares of the plain sums. It reports false if a sum
// could round or a holding goes below zero, where the laws of sums say nothing.
func (r rule) conserved(in drfref.LedgerIn) (out drfref.LedgerOut, ok bool) {
	if !exact(in.Nodes...) || !exact(ledgerVectors(in)...) {
		return out, false
	}
	total, held := sum(in.Nodes...), openingTally(in)
	for _, event := range in.Events {
		sign := map[drfref.Op]float64{drfref.Allocate: 1, drfref.Deallocate: -1}[event.Op]
		if event.Op == drfref.Reopen {
			held = openingTally(in)
		} else if job := *event.Job; held.move(job, event.Request, sign) {
			if inDebt(held.jobs[job]) {
				return out, false
			}
			out.JobSteps = append(out.JobSteps, r.shareOf(total, held.jobs[job]))
			out.NamespaceSteps = append(out.NamespaceSteps, r.shareOf(total, held.namespaces[held.namespaceOf[job]]))
		}
	}
	out.Jobs, out.Namespaces = r.sharesOf(total, held.jobs), r.sharesOf(total, held.namespaces)
	if !in.NamespaceOrder {
		out.NamespaceSteps, out.Namespaces = nil, nil
	}
	return out, true
}

func (r rule) ledgerConserves(t *ledgerTrial) error {
	want, ok := r.conserved(t.In)
	t.Assume(ok)
	t.Assert(t.Refusal == "", "no holding goes below zero, but it is refused as %w", t.Refusal)
	return family.Same("out", t.Out, want)
}

func (r rule) ledgerUndoes(t *ledgerTrial) error {
	t.Assume(len(t.In.Jobs) > 0)
	s, in := t.Draw(), t.In
	job := draw.OneOf(s, in.Jobs...).ID
	request := draw.Map(s, ledgerNames(in), func(string) float64 { return float64(s.Int64(0, 1<<40)) })
	in.Events = append(slices.Clip(in.Events),
		drfref.Event{Op: drfref.Allocate, Job: &job, Request: request},
		drfref.Event{Op: drfref.Deallocate, Job: &job, Request: request})
	_, ok := r.conserved(in)
	t.Assume(ok)
	undone := t.MustAsk(in)
	undone.JobSteps, undone.NamespaceSteps = t.Out.JobSteps, t.Out.NamespaceSteps
	return family.Same(fmt.Sprintf("once job %q has had %v and given it back, out", job, request), undone, t.Out)
}

func (r rule) namespacesCoverJobs(t *ledgerTrial) error {
	_, ok := r.conserved(t.In)
	t.Assume(ok && t.In.NamespaceOrder)
	for i := range min(len(t.Out.JobSteps), len(t.Out.NamespaceSteps)) {
		t.Assert(t.Out.NamespaceSteps[i] >= t.Out.JobSteps[i], "at step %d the job has more than its namespace", i)
	}
	for _, job := range t.In.Jobs {
		t.Assert(t.Out.Namespaces[job.Namespace] >= t.Out.Jobs[job.ID], "job %q has more than its namespace", job.ID)
	}
	return nil
}

func ledgerStartsFresh(t *ledgerTrial) error {
	t.Assume(ledgerSumsAreFixed(t.In))
	in, want := t.In, t.Out
	in.Events = slices.Concat(in.Events, []drfref.Event{{Op: drfref.Reopen}}, in.Events)
	want.JobSteps, want.NamespaceSteps = slices.Repeat(want.JobSteps, 2), slices.Repeat(want.NamespaceSteps, 2)
	return t.Expect("with the events repeated in a second cycle", in, want)
}

func ledgerIgnoresUnknownJobs(t *ledgerTrial) error {
	t.Assume(ledgerSumsAreFixed(t.In))
	s, in, known := t.Draw(), t.In, openingTally(t.In).jobs
	in.Events = slices.DeleteFunc(slices.Clone(in.Events), func(e drfref.Event) bool {
		return e.Op != drfref.Reopen && known[*e.Job] == nil
	})
	unknown := unknownID(known)
	event := drfref.Event{Op: draw.OneOf(s, drfref.Allocate, drfref.Deallocate), Job: &unknown, Request: resources{cpu: 1000}}
	in.Events = slices.Insert(in.Events, s.Index(len(in.Events)+1), event)
	return t.SameOn("with other events of unknown jobs", in)
}

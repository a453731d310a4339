package drfref

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// LedgerIn is the input of drf.ledger.
type LedgerIn struct {
	NamespaceOrder bool        `json:"namespace_order"`
	Nodes          []Resources `json:"nodes"`
	Jobs           []LedgerJob `json:"jobs"`
	Events         []Event     `json:"events"`
}

// A LedgerJob is a job as a scheduling cycle finds it.
type LedgerJob struct {
	ID        string `json:"id"`
	Namespace string `json:"namespace"`
	Tasks     []Task `json:"tasks"`
}

// A Task is a part of a job.
type Task struct {
	Status  Status    `json:"status"`
	Request Resources `json:"request"`
}

// An Event changes the ledger. Every op but [Reopen] needs a job.
type Event struct {
	Op      Op        `json:"op"`
	Job     *string   `json:"job,omitzero"`
	Request Resources `json:"request,omitzero"`
}

// LedgerOut is the answer of drf.ledger: the shares of a job and its namespace
// after each event that counted, and every share at the end.
type LedgerOut struct {
	JobSteps       []float64          `json:"job_steps"`
	NamespaceSteps []float64          `json:"namespace_steps"`
	Jobs           map[string]float64 `json:"jobs"`
	Namespaces     map[string]float64 `json:"namespaces"`
}

// Ledger follows the shares of jobs and namespaces through a list of events.
func Ledger(in LedgerIn) (LedgerOut, error) { return Volcano2020.Ledger(in) }

// Ledger is the function [Ledger] under the rule.
func (rule Rule) Ledger(in LedgerIn) (LedgerOut, error) {
	books, err := rule.Open(in)
	if err != nil {
		return LedgerOut{}, err
	}
	out, err := books.Play(in.Events)
	if err != nil {
		return LedgerOut{}, err
	}
	out.Jobs, out.Namespaces = books.Shares()
	err = cmp.Or(
		checkShares(out.JobSteps...),
		checkShares(out.NamespaceSteps...),
		checkShares(slices.Collect(maps.Values(out.Jobs))...),
		checkShares(slices.Collect(maps.Values(out.Namespaces))...),
	)
	if err != nil {
		return LedgerOut{}, err
	}
	return out, nil
}

// Books are the state of a ledger between events.
type Books struct {
	rule             Rule
	total            Resources
	tracksNamespaces bool
	namespaceOf      map[string]string
	jobs, namespaces holdings
}

// holdings are what each job, or each namespace, held at first and holds now.
type holdings struct {
	opening, changed map[string]Resources
}

func newHoldings(opening map[string]Resources) holdings {
	return holdings{opening, map[string]Resources{}}
}

func (h holdings) of(id string) Resources {
	if held, ok := h.changed[id]; ok {
		return held
	}
	return h.opening[id]
}

func (h holdings) shares(rule Rule, total Resources) map[string]float64 {
	shares := map[string]float64{}
	for id := range h.opening {
		shares[id] = rule.share(total, h.of(id))
	}
	return shares
}

// Open checks a whole input and returns its opening state, before any event.
func Open(in LedgerIn) (*Books, error) { return Volcano2020.Open(in) }

// Open is the function [Open] under the rule.
func (rule Rule) Open(in LedgerIn) (*Books, error) {
	if err := in.check(); err != nil {
		return nil, err
	}
	b := &Books{rule: rule, total: Resources{}, tracksNamespaces: in.NamespaceOrder, namespaceOf: map[string]string{}}
	for _, node := range in.Nodes {
		b.total.add(node)
	}
	jobs, namespaces := map[string]Resources{}, map[string]Resources{}
	for _, job := range in.Jobs {
		if _, repeated := jobs[job.ID]; repeated {
			return nil, errRepeatedJob(job.ID)
		}
		b.namespaceOf[job.ID] = job.Namespace
		jobs[job.ID] = job.holding()
		if in.NamespaceOrder {
			namespaces[job.Namespace] = plus(namespaces[job.Namespace], jobs[job.ID])
		}
	}
	if err := checkVectors(append(slices.Collect(maps.Values(jobs)), b.total)...); err != nil {
		return nil, fmt.Errorf("a sum overflows: %w", err)
	}
	b.jobs, b.namespaces = newHoldings(jobs), newHoldings(namespaces)
	return b, nil
}

func (job LedgerJob) holding() Resources {
	held := Resources{}
	for _, task := range job.Tasks {
		if slices.Contains([]Status{Allocated, Binding, Bound, Running}, task.Status) {
			held.add(task.Request)
		}
	}
	return held
}

func (in LedgerIn) check() error {
	vectors := slices.Clone(in.Nodes)
	for _, job := range in.Jobs {
		for _, task := range job.Tasks {
			vectors = append(vectors, task.Request)
		}
	}
	var incomplete error
	for i, event := range in.Events {
		vectors = append(vectors, event.Request)
		if incomplete == nil && event.Op != Reopen && (event.Job == nil || event.Op != Allocate && event.Op != Deallocate) {
			incomplete = fmt.Errorf("%w: event %d lacks its op or its job", kernels.ErrOutOfRange, i)
		}
	}
	return cmp.Or(
		checkLimit("nodes", len(in.Nodes), "MaxNodes", kernels.MaxNodes),
		checkCase(max(len(in.Jobs), len(in.Events)), vectors),
		incomplete,
	)
}

// Play applies events and returns the steps of the answer. It stops at an event
// that is refused, and that event changes nothing.
func (b *Books) Play(events []Event) (LedgerOut, error) {
	var out LedgerOut
	for _, event := range events {
		if event.Op == Reopen {
			b.jobs, b.namespaces = newHoldings(b.jobs.opening), newHoldings(b.namespaces.opening)
			continue
		}
		job := *event.Job
		namespace, known := b.namespaceOf[job]
		if !known {
			continue
		}
		jobHeld, err := b.rule.apply(event, b.jobs.of(job))
		if err != nil {
			return LedgerOut{}, err
		}
		if b.tracksNamespaces {
			namespaceHeld, err := b.rule.apply(event, b.namespaces.of(namespace))
			if err != nil {
				return LedgerOut{}, err
			}
			b.namespaces.changed[namespace] = namespaceHeld
			out.NamespaceSteps = append(out.NamespaceSteps, b.rule.share(b.total, namespaceHeld))
		}
		b.jobs.changed[job] = jobHeld
		out.JobSteps = append(out.JobSteps, b.rule.share(b.total, jobHeld))
	}
	return out, nil
}

func (rule Rule) apply(e Event, held Resources) (Resources, error) {
	if e.Op == Deallocate {
		return rule.take(held, e.Request)
	}
	return plus(held, e.Request), nil
}

// Shares returns the present share of every job and every tracked namespace.
func (b *Books) Shares() (jobs, namespaces map[string]float64) {
	return b.jobs.shares(b.rule, b.total), b.namespaces.shares(b.rule, b.total)
}

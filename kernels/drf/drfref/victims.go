package drfref

import "cmp"

// delta is the lead in share that the preemptor may have over a victim.
const delta = 1e-6

// VictimsIn is the input of drf.victims.
type VictimsIn struct {
	NamespaceOrder bool             `json:"namespace_order"`
	Total          Resources        `json:"total"`
	Weights        map[string]int64 `json:"weights"`
	Jobs           []Job            `json:"jobs"`
	Preemptor      Claim            `json:"preemptor"`
	Candidates     []Claim          `json:"candidates"`
}

// A Job holds resources in a namespace.
type Job struct {
	ID        string    `json:"id"`
	Namespace string    `json:"namespace"`
	Allocated Resources `json:"allocated"`
}

// A Claim is the request of one task of a job.
type Claim struct {
	Job     string    `json:"job"`
	Request Resources `json:"request"`
}

// VictimsOut is the answer of drf.victims: positions in the list of candidates.
type VictimsOut struct {
	Victims []int `json:"victims"`
}

// Victims says which candidates may be evicted for the preemptor.
func Victims(in VictimsIn) (VictimsOut, error) { return Volcano2020.Victims(in) }

// Victims is the function [Victims] under the rule.
func (rule Rule) Victims(in VictimsIn) (VictimsOut, error) {
	p, err := NewPreemption(in)
	if err != nil {
		return VictimsOut{}, err
	}
	p.rule = rule
	return p.Victims()
}

// A Preemption is a checked input of drf.victims with its holdings summed.
type Preemption struct {
	rule             Rule
	in               VictimsIn
	namespaceOf      map[string]string
	jobs, namespaces map[string]Resources
}

// NewPreemption checks an input and sums its holdings.
func NewPreemption(in VictimsIn) (*Preemption, error) {
	if err := in.check(); err != nil {
		return nil, err
	}
	p := &Preemption{Volcano2020, in, map[string]string{}, map[string]Resources{}, map[string]Resources{}}
	for _, job := range in.Jobs {
		if _, repeated := p.jobs[job.ID]; repeated {
			return nil, errRepeatedJob(job.ID)
		}
		p.namespaceOf[job.ID] = job.Namespace
		p.jobs[job.ID] = job.Allocated
		p.namespaces[job.Namespace] = plus(p.namespaces[job.Namespace], job.Allocated)
	}
	return p, nil
}

func (in VictimsIn) check() error {
	vectors := []Resources{in.Total, in.Preemptor.Request}
	for _, job := range in.Jobs {
		vectors = append(vectors, job.Allocated)
	}
	for _, candidate := range in.Candidates {
		vectors = append(vectors, candidate.Request)
	}
	err := checkCase(max(len(in.Jobs), len(in.Candidates)), vectors)
	for _, weight := range in.Weights {
		err = cmp.Or(err, checkWeight(weight))
	}
	return err
}

// Victims runs the namespace test, and then the job test on what it left open.
func (p *Preemption) Victims() (VictimsOut, error) {
	if _, known := p.jobs[p.in.Preemptor.Job]; !known {
		return VictimsOut{}, nil
	}
	var open []int
	for i, candidate := range p.in.Candidates {
		if _, known := p.jobs[candidate.Job]; known {
			open = append(open, i)
		}
	}
	var byNamespace []int
	if p.in.NamespaceOrder {
		var err error
		if byNamespace, open, err = p.namespaceTest(open); err != nil {
			return VictimsOut{}, err
		}
	}
	byJob, err := p.jobTest(open)
	if err != nil {
		return VictimsOut{}, err
	}
	return VictimsOut{append(byNamespace, byJob...)}, nil
}

func (p *Preemption) namespaceTest(positions []int) (victims, undecided []int, err error) {
	own := p.namespaceOf[p.in.Preemptor.Job]
	left := p.rule.weightedShare(p.in.Total, plus(p.namespaces[own], p.in.Preemptor.Request), p.in.Weights[own])
	remainders := newHoldings(p.namespaces)
	for _, i := range positions {
		candidate := p.in.Candidates[i]
		namespace := p.namespaceOf[candidate.Job]
		if namespace == own {
			undecided = append(undecided, i)
			continue
		}
		remainder, err := p.rule.take(remainders.of(namespace), candidate.Request)
		if err != nil {
			return nil, nil, err
		}
		remainders.changed[namespace] = remainder
		switch right := p.rule.weightedShare(p.in.Total, remainder, p.in.Weights[namespace]); {
		case left < right:
			victims = append(victims, i)
		case left-right <= delta:
			undecided = append(undecided, i)
		}
	}
	return victims, undecided, nil
}

func (p *Preemption) jobTest(positions []int) (victims []int, err error) {
	left := p.rule.share(p.in.Total, plus(p.jobs[p.in.Preemptor.Job], p.in.Preemptor.Request))
	remainders := newHoldings(p.jobs)
	for _, i := range positions {
		candidate := p.in.Candidates[i]
		remainder, err := p.rule.take(remainders.of(candidate.Job), candidate.Request)
		if err != nil {
			return nil, err
		}
		remainders.changed[candidate.Job] = remainder
		if left-p.rule.share(p.in.Total, remainder) <= delta {
			victims = append(victims, i)
		}
	}
	return victims, nil
}

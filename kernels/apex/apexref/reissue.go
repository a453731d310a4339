package apexref

import (
	"cmp"
	"container/list"
)

// timeout is the number of heartbeats that a request may wait.
const timeout = 30

// ReissueIn is the input of apex.reissue.
type ReissueIn struct {
	Model
	Steps []ReissueStep `json:"steps,omitzero"`
}

// A ReissueStep sets exactly one of Report, Place, Granted and Tick.
type ReissueStep struct {
	Report  *Node   `json:"report,omitzero"`
	Place   *string `json:"place,omitzero"`
	At      *int64  `json:"at,omitzero"` // only with Place; 0 if nil
	Granted *string `json:"granted,omitzero"`
	Tick    *int64  `json:"tick,omitzero"`
}

// ReissueOut is the answer of apex.reissue.
type ReissueOut struct {
	Ticks   [][]Placement `json:"ticks"` // the new requests of each tick
	Pending []Pending     `json:"pending"`
}

// A Pending request has been issued and not granted.
type Pending struct {
	Placement
	IssuedAt int64 `json:"issued_at"`
}

// Reissue keeps the list of pending requests, and repeats those that time out.
func Reissue(in ReissueIn) (ReissueOut, error) {
	var later []Node
	for _, step := range in.Steps {
		if !step.valid() {
			return ReissueOut{}, errStep
		}
		if step.Report != nil {
			later = append(later, *step.Report)
		}
	}
	s, err := newState(in.Model, later, len(in.Steps))
	if err != nil {
		return ReissueOut{}, err
	}
	r := reissuer{state: s, byID: map[string]*list.Element{}}
	for _, step := range in.Steps {
		if err := r.apply(step); err != nil {
			return ReissueOut{}, err
		}
	}
	for e := r.pending.Front(); e != nil; e = e.Next() {
		r.out.Pending = append(r.out.Pending, e.Value.(Pending))
	}
	return r.out, nil
}

// valid reports whether a step does exactly one thing.
func (s ReissueStep) valid() bool {
	actions := 0
	for _, set := range []bool{s.Report != nil, s.Place != nil, s.Granted != nil, s.Tick != nil} {
		if set {
			actions++
		}
	}
	return actions == 1 && (s.At == nil || s.Place != nil)
}

type reissuer struct {
	*state
	pending  list.List // of Pending
	byID     map[string]*list.Element
	reissues int
	out      ReissueOut
}

func (r *reissuer) apply(step ReissueStep) error {
	switch {
	case r.steps > MaxSteps:
		return ErrOutOfSteps
	case step.Report != nil:
		return r.report(*step.Report)
	case step.Place != nil:
		return r.place(*step.Place, *cmp.Or(step.At, new(int64)))
	case step.Granted != nil:
		return r.grant(*step.Granted)
	default:
		return r.tick(*step.Tick)
	}
}

func (r *reissuer) place(id string, at int64) error {
	c, err := r.find(id)
	if err := cmp.Or(checkNumbers("at", at), err); err != nil {
		return err
	}
	request := Pending{r.firstRequest(c), at}
	switch {
	case request.Kind == Unplaceable:
	case r.byID[id] != nil:
		r.byID[id].Value = request
	default:
		r.byID[id] = r.pending.PushBack(request)
	}
	return nil
}

func (r *reissuer) grant(id string) error {
	if e := r.byID[id]; e != nil {
		r.pending.Remove(e)
		delete(r.byID, id)
	}
	_, err := r.find(id)
	return err
}

func (r *reissuer) tick(now int64) error {
	if err := checkNumbers("tick", now); err != nil {
		return err
	}
	var issued []Placement
	for e := r.pending.Front(); e != nil; e = e.Next() {
		if r.steps += stepsPerRecord; r.steps > MaxSteps {
			return ErrOutOfSteps
		}
		old := e.Value.(Pending)
		if now-old.IssuedAt <= timeout {
			continue
		}
		r.steps += stepsPerRepeat
		if p := r.repeatRequest(r.plan[old.Container]); p.Kind != Unplaceable {
			e.Value = Pending{p, now}
			issued = append(issued, p)
		}
	}
	r.out.Ticks = append(r.out.Ticks, issued)
	r.reissues += len(issued)
	return checkLimit("MaxReissues", MaxReissues, r.reissues)
}

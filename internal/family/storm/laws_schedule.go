package storm

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/storm/stormref"
	"github.com/schedkern/schedkern/props/draw"
)

type scheduleTrial = family.Trial[stormref.ScheduleIn, stormref.ScheduleOut]

var scheduleLaws = []family.Law[stormref.ScheduleIn, stormref.ScheduleOut]{
	{Name: "storm.no_overcommit", Says: "What is newly placed on a node never exceeds what it had free.", Check: noOvercommit},
	{Name: "storm.placed_or_stuck", Says: "Success places every pending executor; failure places a proper prefix of the queue, whose next executor fits no node.", Check: placedOrStuck},
	{Name: "storm.preference", Says: "An executor passes over no favoured node that it fits, and takes an unfavoured one only if it fits none that comes before.", Check: preference},
	{Name: "storm.empty_rack", Says: "Adding an empty rack changes no answer.", Check: emptyRack},
	inputOrder(shuffleSchedule, sameButForHashOrder),
	units(cloneSchedule, scheduleVectors, sameButForHashOrder),
}

// sameButForHashOrder compares the part of two answers that upstream's hash order
// cannot change.
func sameButForHashOrder(in stormref.ScheduleIn, got, want stormref.ScheduleOut) error {
	if len(pendingSystem(in)) >= 2 {
		got, want = withoutSystem(got), withoutSystem(want)
	}
	return family.Identical(in, got, want)
}

func withoutSystem(out stormref.ScheduleOut) stormref.ScheduleOut {
	placements := maps.Clone(out.Placements)
	maps.DeleteFunc(placements, func(id string, _ []string) bool { return system(id) })
	return stormref.ScheduleOut{Placements: placements}
}

// A ledger follows the nodes' free vectors while an answer is replayed.
type ledger struct {
	nodes    []string
	free     map[string]stormref.Resources // by node
	requests map[string]stormref.Resources // by component
}

func newLedger(in stormref.ScheduleIn) *ledger {
	requests := lists.ToMap(in.Components, func(c stormref.ScheduleComponent) (string, stormref.Resources) { return c.ID, c.Request })
	l := &ledger{free: map[string]stormref.Resources{}, requests: requests}
	for _, node := range nodesOf(in) {
		l.nodes = append(l.nodes, node.ID)
		l.free[node.ID] = cloneMap(node.Capacity)
		for component, n := range node.Running {
			l.take(node.ID, component, n)
		}
	}
	return l
}

func (l *ledger) take(node, component string, n int64) {
	for name, amount := range l.requests[component] {
		l.free[node][name] = max(0, l.free[node][name]-float64(amount*float64(n)))
	}
}

// firstFit returns the first of the nodes that exists and that a component fits.
func (l *ledger) firstFit(component string, nodes ...string) (string, bool) {
	for _, node := range nodes {
		free, fits := l.free[node]
		for name, amount := range l.requests[component] {
			fits = fits && amount <= free[name]
		}
		if fits {
			return node, true
		}
	}
	return "", false
}

type placement struct{ component, node string }

// A history is an answer's placements, as far as their order is known.
type history struct {
	ordered []placement // a prefix of the queue
	rest    []placement // in an unknown order, after those
	next    []string    // the component of the first executor left out of ordered, if any
}

func newHistory(in stormref.ScheduleIn, out stormref.ScheduleOut) (h history) {
	// Without a spout there is no queue, and whatever is placed goes to rest.
	queue, _ := stormref.ExecutorOrder(stormref.ExecutorOrderIn{Components: componentsOf(in)})
	if pending := pendingSystem(in); len(pending) == 1 {
		c := pending[0]
		queue.Order = append(queue.Order, slices.Repeat([]string{c.ID}, int(c.Executors-c.Placed))...)
	}
	left := cloneMap(out.Placements)
	for _, component := range queue.Order {
		if len(left[component]) == 0 {
			h.next = []string{component}
			break
		}
		h.ordered = append(h.ordered, placement{component, left[component][0]})
		left[component] = left[component][1:]
	}
	for _, component := range slices.Sorted(maps.Keys(left)) {
		for _, node := range left[component] {
			h.rest = append(h.rest, placement{component, node})
		}
	}
	return h
}

// place takes what each executor asks for, and objects if one does not fit.
func (l *ledger) place(placements ...placement) error {
	for _, p := range placements {
		if _, fits := l.firstFit(p.component, p.node); !fits {
			return fmt.Errorf("an executor of %q does not fit node %q", p.component, p.node)
		}
		l.take(p.node, p.component, 1)
	}
	return nil
}

func noOvercommit(t *scheduleTrial) error {
	h := newHistory(t.In, t.Out)
	return newLedger(t.In).place(slices.Concat(h.ordered, h.rest)...)
}

func placedOrStuck(t *scheduleTrial) error {
	h, l := newHistory(t.In, t.Out), newLedger(t.In)
	t.Assume(len(l.nodes) > 0 && l.place(slices.Concat(h.ordered, h.rest)...) == nil)
	unplaced, err := unplacedComponents(t.In, t.Out)
	t.Require(err)
	t.Assert((t.Out.Status == stormref.Success) == (len(unplaced) == 0), "the status is %q with executors of %q unplaced", t.Out.Status, unplaced)
	switch {
	case len(unplaced) == 0:
		return nil
	case h.next != nil && h.rest != nil:
		return fmt.Errorf("an executor of %q was placed before one of %q", h.rest[0].component, h.next[0])
	case h.next != nil:
		unplaced = h.next
	}
	for _, component := range unplaced {
		if _, fits := l.firstFit(component, l.nodes...); !fits {
			return nil
		}
	}
	return fmt.Errorf("it gave up although the next executor, of %q, fits a node", unplaced)
}

func unplacedComponents(in stormref.ScheduleIn, out stormref.ScheduleOut) (ids []string, err error) {
	unknown := cloneMap(out.Placements)
	for _, c := range componentsOf(in) {
		switch placed, pending := int64(len(out.Placements[c.ID])), c.Executors-c.Placed; {
		case placed > pending:
			return nil, fmt.Errorf("%d executors of %q were placed, of %d pending", placed, c.ID, pending)
		case placed < pending:
			ids = append(ids, c.ID)
		}
		delete(unknown, c.ID)
	}
	if len(unknown) > 0 {
		return nil, errors.New("an unknown component was placed")
	}
	return ids, nil
}

func preference(t *scheduleTrial) error {
	t.Assume(len(t.In.Favoured)+len(t.In.Unfavoured) > 0)
	h, l := newHistory(t.In, t.Out), newLedger(t.In)
	betters := newPreferences(t.In, l.nodes)
	check := func(p placement) error {
		if node, fits := l.firstFit(p.component, betters[p.node]...); fits {
			return fmt.Errorf("an executor of %q went to %q although it fits %q", p.component, p.node, node)
		}
		return nil
	}
	for _, p := range h.ordered {
		t.Require(check(p))
		t.Assume(l.place(p) == nil)
	}
	// Free vectors only shrink, so a node that fits at the end did so all along.
	t.Assume(l.place(h.rest...) == nil)
	return errors.Join(lists.Map(h.rest, check)...)
}

// newPreferences returns, for each node, those that must be tried before it.
func newPreferences(in stormref.ScheduleIn, nodes []string) map[string][]string {
	betters := map[string][]string{}
	for _, node := range slices.Concat(in.Favoured, in.Unfavoured) {
		betters[node] = nil
	}
	unlisted := slices.DeleteFunc(slices.Clone(nodes), func(node string) bool { _, listed := betters[node]; return listed })
	all := slices.Concat(in.Favoured, unlisted, in.Unfavoured)
	for i, node := range slices.Backward(all) {
		betters[node] = all[:i]
	}
	for _, node := range unlisted {
		betters[node] = in.Favoured
	}
	return betters
}

func emptyRack(t *scheduleTrial) error {
	taken := lists.ToMap(t.In.Racks, func(rack stormref.Rack) (string, bool) { return rack.ID, true })
	in := t.In
	empty := stormref.Rack{ID: t.Draw().UniqueName(taken)}
	in.Racks = slices.Insert(slices.Clone(in.Racks), t.Draw().Index(len(in.Racks)+1), empty)
	return t.CloseOn(fmt.Sprintf("with the empty rack %q", empty.ID), in, sameButForHashOrder)
}

func shuffleSchedule(w *family.Witness, in stormref.ScheduleIn) stormref.ScheduleIn {
	s := w.Draw()
	in.Racks = lists.Edited(draw.Shuffled(s, in.Racks), func(r *stormref.Rack) { r.Nodes = draw.Shuffled(s, r.Nodes) })
	in.Components = lists.Edited(draw.Shuffled(s, in.Components), func(c *stormref.ScheduleComponent) { c.Inputs = draw.Shuffled(s, c.Inputs) })
	return in
}

// maxInterleavings bounds the states that permitsSchedule visits. Past it the
// answer gets the benefit of the doubt, and only the laws judge its system
// executors. Generated inputs have at most 125 states.
const maxInterleavings = 2000

// permitsSchedule reports whether some order of the pending system executors
// leads to the answer.
func permitsSchedule(in stormref.ScheduleIn, got family.Answer[stormref.ScheduleOut]) bool {
	want, err := stormref.Schedule(in)
	if err != nil || got.Refusal != "" || len(pendingSystem(in)) < 2 || len(nodesOf(in)) == 0 ||
		sameButForHashOrder(in, got.Out, want) != nil {
		return false
	}
	unplaced, err := unplacedComponents(in, got.Out)
	status := stormref.Success
	if len(unplaced) > 0 {
		status = stormref.NotEnoughResources
	}
	isEmpty := func(nodes []string) bool { return len(nodes) == 0 }
	if err != nil || got.Out.Status != status || lists.AnyValue(isEmpty, got.Out.Placements) ||
		slices.ContainsFunc(unplaced, func(id string) bool { return !system(id) }) {
		return false
	}
	s := interleaving{in: in, got: got.Out.Placements, unplaced: unplaced, done: map[string]int{}, tried: map[string]bool{}}
	s.components = lists.Map(pendingSystem(in), func(c stormref.Component) string { return c.ID })
	return s.completes()
}

// An interleaving is a search for the order in which an answer's system
// executors were placed. The answer names their nodes, so how many of each
// component are done is the whole state.
type interleaving struct {
	in         stormref.ScheduleIn
	got        map[string][]string
	components []string // the system ones with executors pending
	unplaced   []string // those of them that the answer does not finish
	done       map[string]int
	tried      map[string]bool
}

func (s *interleaving) completes() bool {
	state := fmt.Sprint(lists.Map(s.components, func(id string) int { return s.done[id] }))
	if s.tried[state] {
		return false
	}
	if s.tried[state] = true; len(s.tried) > maxInterleavings {
		return true
	}
	finished := true
	for _, id := range s.components {
		if n := s.done[id]; n < len(s.got[id]) {
			finished = false
			if slices.Equal(s.next(id), s.got[id][n:n+1]) {
				if s.done[id]++; s.completes() {
					return true
				}
				s.done[id]--
			}
		}
	}
	stuck := func(id string) bool { return s.next(id) == nil }
	return finished && (s.unplaced == nil || slices.ContainsFunc(s.unplaced, stuck))
}

// next asks the reference where a component's next executor goes. It returns
// that one node, or nil.
func (s *interleaving) next(component string) []string {
	in := cloneSchedule(s.in)
	running := lists.ToMap(nodesOf(in), func(n stormref.Node) (string, map[string]int64) { return n.ID, n.Running })
	for id, nodes := range s.got {
		if system(id) {
			nodes = nodes[:s.done[id]]
		}
		for _, node := range nodes {
			running[node][id]++
		}
	}
	for i, c := range componentsOf(in) {
		if in.Components[i].Executors = c.Placed; c.ID == component {
			in.Components[i].Executors++
		}
	}
	out, _ := stormref.Schedule(in) // a valid input stays valid
	return out.Placements[component]
}

package storm

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/storm/stormref"
)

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

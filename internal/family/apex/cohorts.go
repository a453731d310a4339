package apex

import (
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/apex/apexref"
)

// cohortsOf maps each container's id to the id that stands for its cohort.
func cohortsOf(containers []apexref.Container) map[string]string {
	leader := lists.ToMap(containers, func(c apexref.Container) (string, string) { return c.ID, c.ID })
	var top func(id string) string
	top = func(id string) string {
		if leader[id] != id {
			leader[id] = top(leader[id])
		}
		return leader[id]
	}
	founder := map[string]string{} // by group
	for _, c := range containers {
		for _, group := range c.Groups {
			if _, named := founder[group]; !named {
				founder[group] = c.ID
			}
			leader[top(c.ID)] = top(founder[group])
		}
	}
	for id := range leader {
		top(id)
	}
	return leader
}

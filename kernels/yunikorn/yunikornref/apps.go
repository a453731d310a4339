package yunikornref

import (
	"cmp"
	"slices"
)

// An App is an application that waits to be served.
type App struct {
	Allocated Resources `json:"allocated,omitzero"`
	Priority  int64     `json:"priority,omitzero"`
}

// SortAppsIn is the input of yunikorn.sort_apps.
type SortAppsIn struct {
	Total         Resources `json:"total,omitzero"`
	PriorityFirst bool      `json:"priority_first,omitzero"`
	Apps          []App     `json:"apps"`
}

// SortAppsOut is the answer of yunikorn.sort_apps.
type SortAppsOut struct {
	Order []int `json:"order"` // indices into Apps, first served first
}

// SortApps orders applications by share list and priority.
func SortApps(in SortAppsIn) (SortAppsOut, error) {
	if _, err := in.ResourceNames(); err != nil {
		return SortAppsOut{}, err
	}
	lists := make([][]float64, len(in.Apps))
	for i, app := range in.Apps {
		lists[i] = shareList(app.Allocated, in.Total)
	}
	order := sortedIndices(len(in.Apps), func(a, b int) int {
		return byKeys(compareLists(lists[a], lists[b]), in.Apps[a].Priority, in.Apps[b].Priority, in.PriorityFirst)
	})
	return SortAppsOut{Order: order}, nil
}

// byKeys combines the order of two shares with that of two priorities.
func byKeys(byShare int, priorityA, priorityB int64, priorityFirst bool) int {
	byPriority := cmp.Compare(priorityB, priorityA)
	if priorityFirst {
		return cmp.Or(byPriority, byShare)
	}
	return cmp.Or(byShare, byPriority)
}

// sortedIndices sorts the numbers below n. Ties keep their order.
func sortedIndices(n int, compare func(a, b int) int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(compare(a, b), cmp.Compare(a, b)) })
	return order
}

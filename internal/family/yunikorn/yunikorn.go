// Package yunikorn is the catalog's entry for the yunikorn family.
package yunikorn

import (
	"github.com/schedkern/schedkern/internal/family"
	ref "github.com/schedkern/schedkern/kernels/yunikorn/yunikornref"
)

// Family is the fair ordering of Apache YuniKorn.
var Family = family.Family{Name: "yunikorn", Workloads: workloads, Curves: curves}

func init() { Family.Add(compareDef, appsDef, queuesDef) }

var compareDef = &family.Def[ref.CompareIn, ref.CompareOut]{
	Name:      "yunikorn.compare",
	Summary:   "two resource vectors, by their sorted shares",
	Reference: ref.Compare,
	Bind:      bindCompare,
	Generate:  drawCompare,
	Laws:      compareLaws,
}

var appsDef = &family.Def[ref.SortAppsIn, ref.SortAppsOut]{
	Name:      "yunikorn.sort_apps",
	Summary:   "the applications of a queue, by shares and priority",
	Reference: ref.SortApps,
	Bind:      bindApps,
	Vector:    true,
	Generate:  drawApps,
	Laws:      appsLaws,
}

var queuesDef = &family.Def[ref.SortQueuesIn, ref.SortQueuesOut]{
	Name:      "yunikorn.sort_queues",
	Summary:   "sibling queues, by share, priority and what is pending",
	Reference: ref.SortQueues,
	Bind:      bindQueues,
	Generate:  drawQueues,
	Laws:      queuesLaws,
}

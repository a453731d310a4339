// Package storm is the catalog's entry for the storm family.
package storm

import (
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/storm"
	"github.com/schedkern/schedkern/kernels/storm/stormref"
)

// Family holds the storm kernels, their workloads and their curves.
var Family = family.Family{Name: "storm", Workloads: workloads, Curves: curves}

func init() { Family.Add(availability, rank, executorOrder, schedule) }

var availability = &family.Def[stormref.AvailabilityIn, stormref.AvailabilityOut]{
	Name:      "storm.availability",
	Summary:   "how much of a total one rack or node makes up",
	Reference: stormref.Availability,
	Bind:      bindAvailability,
	Refusals:  []kernels.Refusal{storm.ErrExceedsTotal},
	Generate:  drawAvailability,
	Laws:      availabilityLaws,
}

var rank = &family.Def[stormref.RankIn, stormref.RankOut]{
	Name:      "storm.rank",
	Summary:   "the order of racks or nodes for one executor",
	Reference: stormref.Rank,
	Bind:      bindRank,
	Vector:    true,
	Generate:  drawRank,
	Laws:      rankLaws,
}

var executorOrder = &family.Def[stormref.ExecutorOrderIn, stormref.ExecutorOrderOut]{
	Name:      "storm.executor_order",
	Summary:   "the order in which a topology's executors are placed",
	Reference: stormref.ExecutorOrder,
	Bind:      bindExecutorOrder,
	Refusals:  []kernels.Refusal{storm.ErrNoSpout},
	Generate:  drawExecutorOrder,
	Laws:      orderLaws,
}

var schedule = &family.Def[stormref.ScheduleIn, stormref.ScheduleOut]{
	Name:       "storm.schedule",
	Summary:    "a node for each pending executor of a topology",
	Reference:  stormref.Schedule,
	Bind:       bindSchedule,
	Vector:     true,
	Refusals:   []kernels.Refusal{storm.ErrNoSpout},
	Generate:   drawSchedule,
	Laws:       scheduleLaws,
	Permits:    permitsSchedule,
	OutOfSteps: stormref.ErrOutOfSteps,
}

package volcano_test

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/family"
	volcanofamily "github.com/schedkern/schedkern/internal/family/volcano"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
)

// The outcomes of a case: an answer, out_of_range, or too_large by a named limit.
const answered, outOfRange = "", "out of range"

// expect holds the reference and the fast version to one outcome and one answer.
func expect[In, Out any](t *testing.T, name string, def *family.Def[In, Out], in In, outcome string) {
	t.Helper()
	want, referenceErr := def.Reference(in)
	call, fastErr := def.Bind(in, isa.Best)
	if fastErr == nil {
		fastErr = call.Run()
	}
	for version, err := range map[string]error{"reference": referenceErr, "fast": fastErr} {
		ok := errors.Is(err, kernels.ErrTooLarge) && strings.Contains(err.Error(), outcome)
		switch outcome {
		case answered:
			ok = err == nil
		case outOfRange:
			ok = errors.Is(err, kernels.ErrOutOfRange)
		}
		if !ok {
			t.Fatalf("%s, %s: got %v, want %q", name, version, err, outcome)
		}
	}
	if outcome == answered {
		if err := def.Close(in, call.Out(), want); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func cpu(amount int64) volcanoref.Resources { return volcanoref.Resources{"cpu": amount} }

func ones(resources int) volcanoref.Resources { return named(slices.Repeat([]int64{1}, resources)) }

func TestDeservedLimits(t *testing.T) {
	type claims = []volcanoref.Claim
	const most = volcano.MaxDividerAmount
	full := volcanoref.Claim{Weight: 1, Request: cpu(most), Guarantee: cpu(most), Capability: cpu(most)}
	// Sizes are checked first, so one that passes is refused for the first weight.
	many := make(claims, volcanoref.MaxEntitlements/8+1)
	many[0].Weight = -1
	spoilt := func(queues int) claims { return many[:queues] }
	longNames := volcanoref.Resources{"": 1, strings.Repeat("r", volcanoref.MaxNameBytes/1024-len(`""""`)): 1}
	for name, c := range map[string]struct {
		total   volcanoref.Resources
		queues  claims
		outcome string
	}{
		"greatest amounts":    {cpu(most), claims{full}, answered},
		"total":               {cpu(most + 1), nil, outOfRange},
		"request":             {cpu(1), claims{{Request: cpu(most + 1)}}, outOfRange},
		"guarantee":           {cpu(1), claims{{Guarantee: cpu(most + 1)}}, outOfRange},
		"capability":          {cpu(1), claims{{Capability: cpu(most + 1)}}, outOfRange},
		"capability of int64": {cpu(1), claims{{Capability: cpu(math.MaxInt64)}}, outOfRange},
		"negative amount":     {cpu(1), claims{{Capability: cpu(-1)}}, outOfRange},
		"unknown resource":    {cpu(1), claims{{Request: ones(1)}}, outOfRange},
		"negative weight":     {cpu(1), claims{{Weight: -1}}, outOfRange},
		"greatest weights":    {cpu(1), claims{{Weight: math.MaxInt32 - 1}, full}, answered},
		"weights":             {cpu(1), claims{{Weight: math.MaxInt32}, full}, outOfRange},
		"weights that wrap":   {cpu(1), claims{full, {Weight: math.MaxInt64}}, outOfRange},
		"guarantees of 2⁶³":   {cpu(most), append(slices.Repeat(claims{{Guarantee: full.Guarantee}}, 1<<18), volcanoref.Claim{Weight: 1, Request: cpu(9)}), answered},
		"most resources":      {ones(kernels.MaxResources), claims{{Weight: 1}}, answered},
		"resources":           {ones(kernels.MaxResources + 1), nil, "MaxResources"},
		"most entitlements":   {ones(64), spoilt(volcanoref.MaxEntitlements / 64), outOfRange},
		"entitlements":        {ones(64), spoilt(volcanoref.MaxEntitlements/64 + 1), "MaxEntitlements"},
		"most queues":         {nil, spoilt(volcanoref.MaxEntitlements / 8), outOfRange},
		"queues":              {nil, spoilt(volcanoref.MaxEntitlements/8 + 1), "MaxEntitlements"},
		"longest names":       {longNames, spoilt(1024), outOfRange},
		"names":               {longNames, spoilt(1025), "MaxNameBytes"},
	} {
		expect(t, name, volcanofamily.Deserved, volcanoref.DeservedIn{Total: c.total, Queues: c.queues}, c.outcome)
	}
}

// slowClaims has every queue want all of one of the 64 resources. Each round then
// hands out a 64th of the remainder, and it takes 2,048 rounds to bring this
// total down to nothing.
func slowClaims(queues int) volcanoref.DeservedIn {
	const total = 9_500_000_000_000
	in := volcanoref.DeservedIn{Total: named(slices.Repeat([]int64{total}, 64))}
	for i := range queues {
		in.Queues = append(in.Queues, volcanoref.Claim{Weight: 1, Request: volcanoref.Resources{strconv.Itoa(i % 64): total}})
	}
	return in
}

func TestFillingBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("takes MaxSteps steps four times")
	}
	const queues = volcano.MaxSteps / 64 / 2048
	in := slowClaims(queues)
	expect(t, "the whole budget", volcanofamily.Deserved, in, answered)
	in.Queues = append(in.Queues, volcanoref.Claim{}) // open for one round
	expect(t, "one queue more", volcanofamily.Deserved, in, "MaxSteps")
}

func TestHDRFLimits(t *testing.T) {
	const most = volcano.MaxHierarchyAmount
	for name, c := range map[string]struct {
		change  func(*volcanoref.HDRFIn)
		outcome string
	}{
		"greatest amounts": {func(*volcanoref.HDRFIn) {}, answered},
		"total":            {func(in *volcanoref.HDRFIn) { in.Total["cpu"]++ }, outOfRange},
		"allocation":       {func(in *volcanoref.HDRFIn) { in.Jobs[0].Allocated["cpu"]++ }, outOfRange},
		"request":          {func(in *volcanoref.HDRFIn) { in.Jobs[0].Request["cpu"]++ }, outOfRange},
		"no job":           {func(in *volcanoref.HDRFIn) { in.Jobs, in.Pairs = nil, nil }, outOfRange},
		"no queue":         {func(in *volcanoref.HDRFIn) { in.Queues = nil }, outOfRange},
		"job's queue":      {func(in *volcanoref.HDRFIn) { in.Jobs[0].Queue = 3 }, outOfRange},
		"job's queue < 0":  {func(in *volcanoref.HDRFIn) { in.Jobs[0].Queue = -1 }, outOfRange},
		"own parent":       {func(in *volcanoref.HDRFIn) { in.Queues[2].Parent = 2 }, outOfRange},
		"cycle":            {func(in *volcanoref.HDRFIn) { in.Queues[1].Parent = 2 }, outOfRange},
		"cycle at root":    {func(in *volcanoref.HDRFIn) { in.Queues[0].Parent = 0 }, outOfRange},
		"root's parent":    {func(in *volcanoref.HDRFIn) { in.Queues[0].Parent = -2 }, outOfRange},
		"second root":      {func(in *volcanoref.HDRFIn) { in.Queues[1].Parent = -1 }, outOfRange},
		"greatest weight":  {func(in *volcanoref.HDRFIn) { in.Queues[1].Weight = math.MaxFloat64 }, answered},
		"infinite weight":  {func(in *volcanoref.HDRFIn) { in.Queues[1].Weight = math.Inf(1) }, outOfRange},
		"NaN weight":       {func(in *volcanoref.HDRFIn) { in.Queues[1].Weight = math.NaN() }, outOfRange},
		"negative weight":  {func(in *volcanoref.HDRFIn) { in.Queues[1].Weight = -0.5 }, outOfRange},
		"absent in a pair": {func(in *volcanoref.HDRFIn) { in.Pairs[0][1] = 2 }, outOfRange},
		"pair's queue":     {func(in *volcanoref.HDRFIn) { in.Pairs[0][0] = 3 }, outOfRange},
		"pair's queue < 0": {func(in *volcanoref.HDRFIn) { in.Pairs[0][0] = -1 }, outOfRange},
		"resources":        {func(in *volcanoref.HDRFIn) { in.Total = ones(65) }, "MaxResources"},
		"most jobs": {func(in *volcanoref.HDRFIn) {
			in.Jobs, in.Queues[0].Weight = make([]volcanoref.Job, kernels.MaxItems), -1
		}, outOfRange},
		"most cells": {func(in *volcanoref.HDRFIn) {
			in.Total, in.Jobs, in.Queues[0].Weight = ones(64), make([]volcanoref.Job, volcano.MaxCells/64-3), -1
		}, outOfRange},
		"cells": {func(in *volcanoref.HDRFIn) {
			in.Total, in.Jobs = ones(64), make([]volcanoref.Job, volcano.MaxCells/64-2)
		}, "MaxCells"},
	} {
		in := volcanoref.HDRFIn{
			Total:  cpu(most),
			Queues: []volcanoref.Queue{{Parent: -1}, {Parent: 0}, {Parent: 1}},
			Jobs:   []volcanoref.Job{{Queue: 1, Allocated: cpu(most), Request: cpu(most)}},
			Pairs:  [][2]int{{0, 1}},
		}
		c.change(&in)
		expect(t, name, volcanofamily.HDRF, in, c.outcome)
	}
}

func TestDeepHierarchy(t *testing.T) {
	const depth = 1 << 17
	in := volcanoref.HDRFIn{Total: cpu(1 << 20)}
	for i := range depth + 1 {
		in.Queues = append(in.Queues, volcanoref.Queue{Parent: i - 1})
		in.Jobs = append(in.Jobs, volcanoref.Job{Queue: i, Allocated: cpu(int64(i % 7))})
	}
	in.Pairs = [][2]int{{depth, 1}, {depth - 1, depth}}
	expect(t, "a chain", volcanofamily.HDRF, in, answered)

	in.Pairs = append(slices.Repeat([][2]int{{depth, depth}}, volcano.MaxSteps/depth/2), [2]int{0, 1})
	expect(t, "one step too many", volcanofamily.HDRF, in, "MaxSteps")
	in.Pairs[len(in.Pairs)-1] = [2]int{0, depth + 1} // reached only if the others fit the budget
	expect(t, "the whole budget", volcanofamily.HDRF, in, outOfRange)
}

func TestUnknownQueuesAndJobs(t *testing.T) {
	satisfied := volcano.Job{Allocated: []int64{1}, Request: []int64{1}}
	c := snapshot{[]int64{2}, []volcano.Queue{{Parent: -1}, {Parent: 0}}, []volcano.Job{satisfied}}
	h := mustBuild(t, c, isa.Best)
	for _, i := range []int{-1, 1, 2} {
		_, leftErr := h.CompareQueues(i, 0)
		_, rightErr := h.CompareQueues(0, i)
		if h.Present(i) || h.QueueShare(i) != 0 || h.QueueSaturated(i) || h.JobSaturated(i) || leftErr == nil || rightErr == nil {
			t.Errorf("index %d has an answer", i)
		}
	}
	if err := h.Reset([]int64{1, 1}, c.queues, c.jobs); !errors.Is(err, kernels.ErrOutOfRange) {
		t.Errorf("vectors shorter than the total: got %v", err)
	}
	c.check(t, h)
	if _, err := volcano.NewHierarchy(c.total, c.queues, c.jobs, isa.AVX512+1); !errors.Is(err, isa.ErrUnavailable) {
		t.Errorf("an unknown instruction set: got %v", err)
	}
}

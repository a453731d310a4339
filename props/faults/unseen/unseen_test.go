package unseen

import (
	"testing"

	"github.com/schedkern/schedkern/props"
)

// A bug is the test of one function, in its faulty or its mended version.
type bug struct {
	name   string
	suite  func(faulty bool) props.Suite
	claims []props.Law // what the function promises
}

func laws(l ...props.Law) []props.Law { return l }

var (
	fairDivision = laws(props.DivisionNoWaste, props.DivisionFair, props.DivisionEqual)
	fewVictims   = laws(props.VictimsSufficient, props.VictimsNeeded, props.VictimsMinimal)
)

var bugs = []bug{
	{"met-in-one-resource", metInOneResource, fairDivision},
	{"cordoned-in-total", cordonedInTotal, fairDivision},
	{"used-not-reset", usedNotReset, nil},
	{"priority-beats-share", priorityBeatsShare, nil},
	{"borrowing-turned-off", borrowingTurnedOff, fewVictims},
	{"victim-requeued-first", victimRequeuedFirst, nil},
	{"unset-limit-is-zero", unsetLimitIsZero, fewVictims},
	{"stripped-node", strippedNode, nil},
	{"one-slot-per-pod", oneSlotPerPod, laws(props.PlacementComplete)},
	{"policy-reversed", policyReversed, laws(props.PlacementComplete)},
	{"percent-truncated", percentTruncated, laws(props.ScorePacks)},
	{"stale-runtime-quota", staleRuntimeQuota, nil},
	{"gpu-memory-is-free", gpuMemoryIsFree, fairDivision},
	{"unweighted-budget", unweightedBudget, laws(props.ComparatorTotal)},
	{"stale-device-allocator", staleDeviceAllocator, laws(props.VictimsSufficient, props.VictimsComplete)},
	{"emptied-spread-value", emptiedSpreadValue, nil},
	{"reserved-twice", reservedTwice, laws(props.ScorePacks)},
	{"shared-conditions", sharedConditions, nil},
	{"zero-percent-target", zeroPercentTarget, laws(props.ScoreSpreads)},
	{"spread-prefers-shared", spreadPrefersShared, laws(props.ScoreSpreads)},
}

func TestUnseen(t *testing.T) {
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			faulty := props.Run(t.Context(), b.suite(true), props.Claim(b.claims...))
			mended := props.Run(t.Context(), b.suite(false), props.Claim(b.claims...))
			var broken []props.Law
			for _, v := range faulty.Verdicts {
				if v.Status == props.Broken {
					broken = append(broken, v.Law)
				}
			}
			t.Logf("the faulty version breaks %v; error: %v", broken, faulty.Err)
			if !mended.OK() {
				t.Errorf("the mended version fails:\n%v", mended)
			}
		})
	}
}

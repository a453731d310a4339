package unseen

import (
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/events"
	"github.com/schedkern/schedkern/props/ranking"
)

// A bug is the test of one function, in its faulty or its mended version.
type bug struct {
	name     string
	suite    func(faulty bool) props.Suite
	claims   []props.Law // what the function promises
	caughtBy props.Law
}

const missed props.Law = ""

func laws(l ...props.Law) []props.Law { return l }

var (
	fairDivision = laws(props.DivisionNoWaste, props.DivisionFair, props.DivisionEqual)
	fewVictims   = laws(props.VictimsSufficient, props.VictimsNeeded, props.VictimsMinimal)
)

var bugs = []bug{
	{"met-in-one-resource", metInOneResource, fairDivision, props.DivisionNoWaste},
	{"cordoned-in-total", cordonedInTotal, fairDivision, props.DivisionWithinCapacity},
	{"used-not-reset", usedNotReset, nil, events.CacheRebuilt},
	{"priority-beats-share", priorityBeatsShare, nil, cluster.CycleRests},
	{"borrowing-turned-off", borrowingTurnedOff, fewVictims, props.VictimsMinimal},
	{"victim-requeued-first", victimRequeuedFirst, nil, cluster.CycleRests},
	{"unset-limit-is-zero", unsetLimitIsZero, fewVictims, props.VictimsMinimal},
	{"stripped-node", strippedNode, nil, props.CallNoPanic},
	{"one-slot-per-pod", oneSlotPerPod, laws(props.PlacementComplete), cluster.DevicesWithinCapacity},
	{"policy-reversed", policyReversed, laws(props.PlacementComplete, cluster.DevicesPack), cluster.DevicesPack},
	{"percent-truncated", percentTruncated, laws(props.ScorePacks), missed},
	{"stale-runtime-quota", staleRuntimeQuota, nil, cluster.AdmissionAdmits},
	{"gpu-memory-is-free", gpuMemoryIsFree, fairDivision, missed},
	{"unweighted-budget", unweightedBudget, laws(props.ComparatorTotal), props.ComparatorFollowsKeys},
	{"stale-device-allocator", staleDeviceAllocator, laws(props.VictimsSufficient, props.VictimsComplete), props.VictimsComplete},
	{"emptied-spread-value", emptiedSpreadValue, nil, props.ScoreInRange},
	{"reserved-twice", reservedTwice, laws(props.ScorePacks), ranking.ScoresUsableRoom},
	{"shared-conditions", sharedConditions, nil, missed},
	{"zero-percent-target", zeroPercentTarget, laws(props.ScoreSpreads), props.ScoreInRange},
	{"spread-prefers-shared", spreadPrefersShared, laws(props.ScoreSpreads), props.ScoreSpreads},
}

func TestBugsAreCaught(t *testing.T) {
	for _, b := range bugs {
		if b.caughtBy == missed {
			continue
		}
		t.Run(b.name, func(t *testing.T) {
			// A longer run begins with the cases of a shorter one, and few bugs need it.
			var result props.Result
			for _, cases := range []int{100, 500, 2000} {
				result = props.Run(t.Context(), b.suite(true), props.Only(b.caughtBy), props.Cases(cases))
				if failure := result.Failure(b.caughtBy); failure != nil {
					t.Logf("%s, by case %d", b.caughtBy, failure.Case)
					return
				}
			}
			t.Errorf("want %s broken, got:\n%v", b.caughtBy, result)
		})
	}
}

func TestMendedVersionsPass(t *testing.T) {
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			props.Test(t, b.suite(false), props.Claim(b.claims...), props.Cases(400), props.SaveIn(""))
		})
	}
}

package cluster

import "github.com/schedkern/schedkern/props"

// The suites also use laws of package props, such as [props.VictimsMinimal].
// Laws marked "claim" are checked only if named in [props.Claim]. A law about a
// feature is there only if that feature is on.

// Laws of an [Admission].
const (
	AdmissionAdmits props.Law = "admission.admits" // a job that surely fits is admitted
	AdmissionLends  props.Law = "admission.lends"  // claim: also if it needs another queue's idle guarantee
)

// Laws of an [Admission], a [Placement] and a [Cycle].
const (
	QueueWithinLimits props.Law = "queue.within-limits" // no queue or ancestor is taken over a limit
	GangMinimum       props.Law = "gang.minimum"        // a gang gets its minimum or nothing
	GangIgnoresGated  props.Law = "gang.ignores-gated"  // claim: a gated pod changes no answer
)

// Laws of a [Placement] and a [Cycle].
const (
	PlacementProgress     props.Law = "placement.progress"      // if every waiting job fits, one starts
	PlacementSelects      props.Law = "placement.selects"       // a pod goes to a schedulable node that its job selects
	PlacementPriority     props.Law = "placement.priority"      // claim: no job loses its room to a lower one of its queue
	PlacementExhaustive   props.Law = "placement.exhaustive"    // claim: a job is left out only if no way of packing it works
	DevicesGranted        props.Law = "devices.granted"         // each container gets as many real devices as it needs
	DevicesWithinCapacity props.Law = "devices.within-capacity" // no device is over its memory, cores or slots
	SpreadWithinSkew      props.Law = "spread.within-skew"      // the skew holds
	GangLeavesNothing     props.Law = "gang.leaves-nothing"     // claim: a refused gang keeps no other job out
)

// Laws of a [Placement] that has a policy for devices. For nodes, claim
// [props.ScorePacks] or [props.ScoreSpreads].
const (
	DevicesPack   props.Law = "devices.pack"   // claim: no device is chosen over a clearly fuller one
	DevicesSpread props.Law = "devices.spread" // claim: no device is chosen over a clearly emptier one
)

// Laws of a [Preemption].
const (
	VictimsUseful          props.Law = "victims.useful"           // claim: each holds something that the job can use
	VictimsNotAgain        props.Law = "victims.not-again"        // claim: no terminating pod is evicted
	VictimsAwaited         props.Law = "victims.awaited"          // claim: none if terminating pods will make room
	GangSurvives           props.Law = "gang.survives"            // claim: a gang keeps its minimum, or goes whole
	ReclaimFromBorrowers   props.Law = "reclaim.from-borrowers"   // a queue within its guarantee loses nothing to another
	ReclaimFromBranch      props.Law = "reclaim.from-branch"      // claim: nor does one whose ancestor is
	ReclaimKeepsGuarantee  props.Law = "reclaim.keeps-guarantee"  // claim: no queue ends below its guarantee, in any resource
	ReclaimWithinGuarantee props.Law = "reclaim.within-guarantee" // claim: no queue is lifted above its own
)

// Laws of a [Cycle] and of [Fairness].
const (
	CycleRests               props.Law = "cycle.rests"                // with no more arrivals, it stops acting
	CycleNoStarvation        props.Law = "cycle.no-starvation"        // jobs that fit do not wait for ever on an idle cluster
	CycleEvictsForUse        props.Law = "cycle.evicts-for-use"       // claim: a pod is not evicted just to be put back
	FairnessPareto           props.Law = "fairness.pareto"            // claim: at the end no job's pod fits
	FairnessEnvyFree         props.Law = "fairness.envy-free"         // claim: no job prefers another's part, less one pod
	FairnessSharingIncentive props.Law = "fairness.sharing-incentive" // claim: each gets an equal part, less the mean pod
	FairnessStrategyProof    props.Law = "fairness.strategy-proof"    // claim: asking for more gains at most one pod
)

package cluster

import (
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/schedkern/schedkern/props"
)

// Fairness is the suite for a scheduler that shares a cluster by dominant resource
// fairness. It is a [Cycle] on one empty node, for jobs that are all there at the
// start and never leave, each with more like pods than fit. Of the features, only
// [Queues] applies: it gives each job a queue of its own.
//
// By default it checks [props.PlacementValid], [props.PlacementWithinCapacity] and
// [CycleRests]. You may claim [FairnessPareto], [FairnessEnvyFree],
// [FairnessSharingIncentive] and [FairnessStrategyProof], which are weakened so
// that they hold of whole pods. A scheduler that goes on until nothing fits is
// not strategy-proof, and one that stops when the poorest job does not fit is not
// Pareto efficient.
type Fairness[In any] struct {
	// Schedule runs one cycle. Build is called before each.
	Schedule func(In) (Decision, error)

	// The inputs, as the package's documentation describes.
	Shape  Shape
	Adjust func(*Cluster)
	Build  func(Cluster) In
}

const needsTwoJobs = "two jobs"

var fairnessLaws = append(inCycles(bindingLaws, func(turn) bool { return true }), cycleRests, law[history]{
	name: FairnessPareto, claim: true, check: eachJob(history.pareto),
	says: "At the end, no job's next pod fits.",
}, law[history]{
	name: FairnessEnvyFree, claim: true, check: eachJob(history.envyFree),
	says: "No job could run more pods in what another holds, less one of that job's pods.", needs: needsTwoJobs,
}, law[history]{
	name: FairnessSharingIncentive, claim: true, check: eachJob(history.sharingIncentive),
	says: "Each job's dominant share is more than an equal part, less the mean share of one pod.", needs: needsTwoJobs,
}, law[history]{
	name: FairnessStrategyProof, claim: true, check: eachJob(history.strategyProof),
	says: "A job that overstates its request gains at most the room of one such pod.", needs: needsTwoJobs,
})

// Plan implements [props.Suite].
func (f Fairness[In]) Plan() (*props.Plan, error) {
	return Cycle[In]{Schedule: f.Schedule, Shape: f.Shape, Adjust: f.Adjust, Build: f.Build}.plan("fairness", sharing, fairnessLaws)
}

// eachJob checks the jobs at rest, provided that Adjust has left each wanting more of what the pool has.
func eachJob(check func(history, Job) error) func(history) error {
	return func(h history) error {
		hungry := func(j Job) bool {
			return j.waits() && len(needed(j.task())) > 0 && fits(j.task(), h.end.Total(), false)
		}
		if !h.atRest || !every(h.end.Jobs, hungry) {
			return props.ErrNotExercised
		}
		return each(h.end.Jobs, func(job Job) error { return check(h, job) })
	}
}

func (j Job) task() props.Resources { return j.Pods[0].Request }

func (j Job) running() int64 { return int64(count(j.Pods, Pod.runs)) }

// runsIn is how many of the job's pods fit in what another holds, less one pod.
func (j Job) runsIn(other Job) int64 {
	bundle := props.Resources{}
	add(bundle, other.task(), max(other.running()-1, 0))
	return copies(j.task(), bundle)
}

func (h history) pareto(job Job) error {
	if h.end.surelyStarts(job.Name) {
		return fmt.Errorf("%s runs %d pods, and another would fit", job.Name, job.running())
	}
	return nil
}

func (h history) envyFree(job Job) error {
	for _, other := range h.end.Jobs {
		if job.runsIn(other) > job.running() {
			return fmt.Errorf("%s runs %d pods, and could run %d in what %s holds less one pod", job.Name, job.running(), job.runsIn(other), other.Name)
		}
	}
	return exercisedIf(len(h.end.Jobs) > 1)
}

func dominantShare(request, total props.Resources) *big.Rat {
	share := new(big.Rat)
	for _, resource := range needed(request) {
		if s := big.NewRat(request[resource], max(total[resource], 1)); s.Cmp(share) > 0 {
			share = s
		}
	}
	return share
}

func (h history) sharingIncentive(job Job) error {
	total, due := h.end.Total(), big.NewRat(1, 1)
	for _, j := range h.end.Jobs {
		due.Sub(due, dominantShare(j.task(), total))
	}
	due.Mul(due, big.NewRat(1, int64(len(h.end.Jobs))))
	share := dominantShare(job.task(), total)
	if share.Mul(share, big.NewRat(job.running(), 1)); share.Cmp(due) <= 0 {
		return fmt.Errorf("%s has a dominant share of %s, and is due more than %s", job.Name, share.RatString(), due.RatString())
	}
	return exercisedIf(len(h.end.Jobs) > 1)
}

func (h history) strategyProof(job Job) error {
	if len(h.end.Jobs) < 2 {
		return props.ErrNotExercised
	}
	c, s := h.trial.In.clone(), h.trial.Draw()
	total, lie := c.Total(), maps.Clone(job.task())
	for _, resource := range slices.Sorted(maps.Keys(total)) {
		if s.Bool() && lie[resource] < total[resource] {
			lie[resource] = s.Int64(lie[resource]+1, total[resource])
		}
	}
	liar := &c.Jobs[index(c.Jobs, job.Name)]
	for i := range liar.Pods {
		liar.Pods[i].Request = maps.Clone(lie)
	}
	decisions, err := h.trial.Ask(c)
	if err != nil {
		return err
	}
	lying := replay(c, decisions)
	if !lying.atRest {
		return props.ErrNotExercised
	}
	if gained := job.runsIn(lying.end.job(job.Name)); gained > job.running() {
		return fmt.Errorf("%s runs %d pods; by requesting %v it gets room for %d, and one such pod more", job.Name, job.running(), lie, gained)
	}
	return nil
}

package cluster_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
)

const (
	tree       = cluster.Borrowing | cluster.Limits
	gpus       = cluster.SharedDevices | cluster.AllDevices
	everything = tree | gpus | cluster.Weights | cluster.Gangs | cluster.Gates | cluster.Terminating | cluster.Selectors | cluster.Spread | cluster.Overfull | cluster.Cordons
)

func (y toy) admission(with cluster.Feature) props.Suite {
	return cluster.Admission[cluster.Cluster]{Admit: y.admit, Shape: cluster.Shape{With: with}}
}

func (y toy) division(with cluster.Feature) props.Suite {
	return cluster.Division[cluster.Cluster, float64]{Divide: y.divide, Shape: cluster.Shape{With: with}}
}

func (y toy) placement(with cluster.Feature) props.Suite {
	return cluster.Placement[cluster.Cluster]{Place: y.place, Shape: cluster.Shape{With: with}}
}

func (y toy) preemption(with cluster.Feature) cluster.Preemption[cluster.Cluster] {
	return cluster.Preemption[cluster.Cluster]{Preempt: y.preempt, Eligible: outranks, Shape: cluster.Shape{With: with, MaxJobs: 4, MaxPods: 2}}
}

func (y toy) cycle(with cluster.Feature) props.Suite {
	return cluster.Cycle[cluster.Cluster]{Schedule: y.schedule, Shape: cluster.Shape{With: with}}
}

func (y toy) fairness() props.Suite { return cluster.Fairness[cluster.Cluster]{Schedule: y.fill} }

// tampered is a correct preemption whose answer is then edited.
func tampered(edit func(cluster.Cluster, *cluster.Decision)) props.Suite {
	suite := toy("").preemption(0)
	suite.Preempt = func(c cluster.Cluster) (cluster.Decision, error) {
		d, err := toy("").preempt(c)
		edit(c, &d)
		return d, err
	}
	return suite
}

// evicting is a scheduler that evicts the first pod that runs, when it can place none.
func evicting(with cluster.Feature) props.Suite {
	return cluster.Cycle[cluster.Cluster]{Shape: cluster.Shape{With: with, MaxJobs: 2}, Schedule: func(c cluster.Cluster) (cluster.Decision, error) {
		d, err := toy("").schedule(c)
		for _, pod := range c.Pods() {
			if pod.Node != "" && len(d.Bind)+len(d.Evict) == 0 && c.Pending().Name != "" {
				d.Evict = []string{pod.Name}
			}
		}
		return d, err
	}}
}

// stateful is the toy with a cluster of its own, which it may forget to update.
func stateful(with cluster.Feature, forgets bool) props.Suite {
	return cluster.Cycle[*cluster.Cluster]{
		Shape:  cluster.Shape{With: with},
		Build:  func(c cluster.Cluster) *cluster.Cluster { return &c },
		Arrive: func(c *cluster.Cluster, job cluster.Job) { c.Jobs = append(c.Jobs, job) },
		Leave: func(c *cluster.Cluster, pod cluster.Pod) {
			for i, job := range c.Jobs {
				c.Jobs[i].Pods = slices.DeleteFunc(job.Pods, func(p cluster.Pod) bool { return p.Name == pod.Name && (!forgets || p.Node == "") })
			}
		},
		Schedule: func(c *cluster.Cluster) (cluster.Decision, error) {
			d, err := toy("").schedule(*c)
			*c = c.Apply(d)
			return d, err
		},
	}
}

func TestEachLawCanFail(t *testing.T) {
	idle := func(cluster.Cluster) ([]cluster.Binding, error) { return nil, errors.New("no room") }
	for _, slip := range []struct {
		law   props.Law
		suite props.Suite
		says  string
	}{
		{cluster.QueueWithinLimits, toy("zero is unset").admission(0), "q0 may use 0"},
		{cluster.QueueWithinLimits, toy("lends all").admission(tree), "do not lend"},
		{cluster.AdmissionAdmits, toy("unset is zero").admission(0), "is turned down"},
		{cluster.AdmissionLends, toy("lends nothing").admission(cluster.Guarantees), "is turned down"},
		{cluster.GangMinimum, toy("counts gated").admission(cluster.Gangs | cluster.Gates), "it needs 2 pods"},
		{cluster.GangIgnoresGated, toy("counts gated").admission(cluster.Gates), "without the gated pods it is true"},

		{props.DivisionWithinCapacity, toy("all from the top").division(0), "the queues below it get"},
		{props.DivisionBounds, toy("zero is unset").division(0), "over its limit of 0"},
		{props.DivisionBounds, toy("no guarantees").division(0), "and is guaranteed"},
		{props.DivisionWithinDemand, toy("no demands").division(0), "call for only"},
		{props.DivisionNoWaste, toy("half the level").division(0), "left over"},
		{props.DivisionFair, toy("no weights").division(0), "with weight"},
		{props.DivisionEqual, toy("first is heavy").division(0), ", but q"},

		{props.PlacementValid, toy("binds gated").placement(cluster.Gates), "is gated"},
		{props.PlacementWithinCapacity, toy("empty nodes").placement(0), "in use"},
		{props.PlacementComplete, toy("no rollback").placement(cluster.Gangs), "there is room"},
		{cluster.PlacementExhaustive, toy("never goes back").placement(cluster.Gangs), "there is a way"},
		{cluster.PlacementProgress, cluster.Placement[cluster.Cluster]{Place: idle}, "nothing is placed"},
		{cluster.PlacementPriority, toy("no priorities").placement(0), "lower priority"},
		{cluster.PlacementSelects, toy("absent is empty").placement(cluster.Selectors), "does not select"},
		{cluster.PlacementSelects, toy("ignores cordons").placement(cluster.Cordons), "is unschedulable"},
		{cluster.QueueWithinLimits, toy("zero is unset").placement(cluster.Limits), "may use 0"},
		{cluster.GangMinimum, toy("part of a gang").placement(cluster.Gangs), "needs 2 pods, and starts with 1"},
		{cluster.GangLeavesNothing, toy("no rollback").placement(cluster.Gangs), "which is refused"},
		{cluster.GangIgnoresGated, toy("stops at a gate").placement(cluster.Gates), "without the gated pods"},
		{cluster.SpreadWithinSkew, toy("only used zones").placement(cluster.Spread), "has 2 more pods"},
		{cluster.DevicesGranted, toy("uses lost").placement(cluster.Devices | cluster.Overfull), "which is lost"},
		{cluster.DevicesGranted, toy("all is one").placement(cluster.AllDevices), "needs 2 devices, and gets 1"},
		{cluster.DevicesWithinCapacity, toy("no slots").placement(gpus), "has 1 slots"},
		{cluster.DevicesWithinCapacity, toy("shares whole").placement(cluster.Devices), "one needs all of it"},
		{cluster.DevicesWithinCapacity, toy("containers apart").placement(gpus), "gpu0 of n0"},
		{props.ScorePacks, toy("spreads").placement(0), "is fuller and has room"},
		{props.ScoreSpreads, toy("packs").placement(0), "is emptier and has room"},
		{cluster.DevicesPack, toy("spreads").placement(gpus), "is fuller and has room"},
		{cluster.DevicesSpread, toy("packs").placement(gpus), "is emptier and has room"},

		{props.VictimsDistinct, tampered(func(_ cluster.Cluster, d *cluster.Decision) { d.Evict = append(d.Evict, d.Evict...) }), "listed twice"},
		{props.VictimsEligible, tampered(func(c cluster.Cluster, d *cluster.Decision) { d.Evict = []string{c.Jobs[0].Pods[0].Name} }), "no pod that runs"},
		{props.VictimsSufficient, tampered(func(_ cluster.Cluster, d *cluster.Decision) { d.Evict = d.Evict[:min(len(d.Evict), 1)] }), "in vain"},
		{props.VictimsSufficient, tampered(func(c cluster.Cluster, d *cluster.Decision) {
			d.Bind = []cluster.Binding{{Pod: c.Pending().Pods[0].Name, Node: "n0"}}
		}), "where it is sent"},
		{props.VictimsComplete, tampered(func(_ cluster.Cluster, d *cluster.Decision) { *d = cluster.Decision{} }), "nobody is evicted"},
		{props.VictimsNeeded, toy("evicts all").preemption(0), "has room already"},
		{props.VictimsMinimal, toy("evicts all").preemption(0), "can be put back"},
		{cluster.VictimsUseful, toy("evicts all").preemption(0), "holds nothing"},
		{props.VictimsLowest, toy("highest first").preemption(0), "that high"},
		{props.VictimsNoSwap, toy("highest first").preemption(0), "in place of"},
		{cluster.VictimsNotAgain, toy("blind to terminating").preemption(cluster.Terminating), "terminating already"},
		{cluster.VictimsAwaited, toy("blind to terminating").preemption(cluster.Terminating), "once the terminating pods are gone"},
		{cluster.GangSurvives, toy("breaks gangs").preemption(cluster.Gangs), "is left with 1"},
		{cluster.ReclaimFromBorrowers, toy("robs").preemption(cluster.Guarantees), "is within its guarantee"},
		{cluster.ReclaimFromBranch, toy("robs parents").preemption(cluster.Guarantees | cluster.Nesting), "is within its guarantee"},
		{cluster.ReclaimKeepsGuarantee, toy("robs").preemption(cluster.Guarantees), "it is left with 0"},
		{cluster.ReclaimWithinGuarantee, toy("greedy").preemption(cluster.Guarantees), "to reach"},

		{props.PlacementWithinCapacity, toy("empty nodes").cycle(0), "at second 0"},
		{props.PlacementComplete, toy("no rollback").cycle(cluster.Gangs), "there is room"},
		{cluster.CycleNoStarvation, stateful(0, true), "waits for ever"},
		{cluster.CycleRests, evicting(0), "it still acts"},
		{cluster.CycleEvictsForUse, evicting(0), "evicted for nothing"},
		{cluster.GangSurvives, evicting(cluster.Gangs), "is left with 1"},
		{cluster.FairnessPareto, toy("gives up").fairness(), "another would fit"},
		{cluster.FairnessEnvyFree, toy("counts pods").fairness(), "less one pod"},
		{cluster.FairnessSharingIncentive, cluster.Fairness[cluster.Cluster]{Schedule: toy("").schedule}, "is due more than"},
		{cluster.FairnessStrategyProof, toy("counts pods").fairness(), "by requesting"},
	} {
		t.Run(string(slip.law), func(t *testing.T) {
			// A longer run begins with the cases of a shorter one, and few slips need it.
			var result props.Result
			for _, cases := range []int{30, 300, 2000} {
				if result = props.Run(t.Context(), slip.suite, props.Only(slip.law), props.Cases(cases)); result.Failure(slip.law) != nil {
					break
				}
			}
			failure := result.Failure(slip.law)
			if failure == nil || !strings.Contains(failure.Detail, slip.says) {
				t.Fatalf("want a failure that says %q, got:\n%v", slip.says, result)
			}
			t.Logf("case %d, size %d", failure.Case, failure.Size)
		})
	}
}

var (
	packs   = []props.Law{props.ScorePacks, cluster.DevicesPack}
	spreads = []props.Law{props.ScoreSpreads, cluster.DevicesSpread}
)

func TestPoliciesPass(t *testing.T) {
	for y, claims := range map[toy][]props.Law{"packs": packs, "spreads": spreads} {
		props.Test(t, y.placement(gpus|cluster.Cordons), props.Only(claims...), props.SaveIn(""))
	}
}

// TestCorrectSchedulersPass makes every claim but a policy and those listed, which the toy breaks on purpose.
func TestCorrectSchedulersPass(t *testing.T) {
	greedy := []props.Law{cluster.PlacementExhaustive}
	peaceful := append([]props.Law{cluster.CycleEvictsForUse, cluster.GangSurvives}, greedy...)
	for i, c := range []struct {
		suite  props.Suite
		except []props.Law
	}{
		{toy("").admission(0), nil},
		{toy("").admission(everything), nil},
		{toy("lends nothing").admission(cluster.Guarantees), []props.Law{cluster.AdmissionLends}},
		{toy("").division(0), nil},
		{toy("").division(cluster.Overfull | cluster.Gates | cluster.Cordons), nil},
		{toy("").placement(0), nil},
		{toy("").placement(cluster.Gangs | cluster.Gates), greedy},
		{toy("").placement(gpus | cluster.Overfull), greedy},
		{toy("").placement(cluster.Spread | cluster.Selectors), nil},
		{toy("no empty zone").placement(cluster.Spread), nil},
		{toy("").placement(everything), greedy},
		{toy("").preemption(0), nil},
		{toy("").preemption(cluster.Gangs | cluster.Terminating | cluster.Devices | cluster.Cordons), nil},
		{toy("").preemption(cluster.Guarantees | cluster.Nesting | cluster.Limits | cluster.Overfull), nil},
		{toy("").cycle(everything), peaceful},
		{stateful(cluster.Gangs|cluster.Terminating|gpus, false), peaceful},
		{toy("").fairness(), []props.Law{cluster.FairnessStrategyProof}},
		{toy("gives up").fairness(), []props.Law{cluster.FairnessPareto}},
	} {
		first := props.Run(t.Context(), c.suite, props.Cases(1))
		claims := slices.DeleteFunc(first.Unclaimed, func(law props.Law) bool {
			return law == props.CallConcurrent || slices.Contains(slices.Concat(c.except, packs, spreads), law)
		})
		t.Run(fmt.Sprint(first.Suite, i), func(t *testing.T) {
			props.Test(t, c.suite, props.Claim(claims...), props.Cases(200), props.SaveIn(""))
		})
	}
}

func TestMistakesInTheAdapterAreNamed(t *testing.T) {
	adjusted := func(adjust func(*cluster.Cluster)) props.Suite {
		return cluster.Admission[cluster.Cluster]{Admit: toy("").admit, Adjust: adjust}
	}
	for want, suite := range map[string]props.Suite{
		"Admit is not set":         cluster.Admission[cluster.Cluster]{},
		"set Build":                cluster.Cycle[int]{Schedule: func(int) (cluster.Decision, error) { return cluster.Decision{}, nil }},
		"Arrive and Leave":         cluster.Cycle[cluster.Cluster]{Schedule: toy("").schedule, Leave: func(cluster.Cluster, cluster.Pod) {}},
		"want 0 to 32":             cluster.Placement[cluster.Cluster]{Place: toy("").place, Shape: cluster.Shape{MaxJobs: -1}},
		"0 jobs have pods that":    adjusted(func(c *cluster.Cluster) { c.Jobs = nil }),
		"is not listed before it":  adjusted(func(c *cluster.Cluster) { c.Queues[0].Parent = c.Queues[0].Name }),
		"is empty or used twice":   adjusted(func(c *cluster.Cluster) { c.Nodes = append(c.Nodes, c.Nodes...) }),
		"has -1 cpu":               adjusted(func(c *cluster.Cluster) { c.Nodes[0].Capacity["cpu"] = -1 }),
		"a queue without children": adjusted(func(c *cluster.Cluster) { c.Jobs[0].Queue = "other" }),
	} {
		if result := props.Run(t.Context(), suite); result.Err == nil || !strings.Contains(result.Err.Error(), want) {
			t.Errorf("want an error that says %q, got:\n%v", want, result)
		}
	}
}

package ranking

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/schedkern/schedkern/props"
)

type (
	scoreRule  = props.Rule[Candidates, map[string]float64]
	scoreTrial = props.Trial[Candidates, map[string]float64]
)

const oneEachSays = "There is one score for each node."

func (sc Scores[In]) rules() []scoreRule {
	const twoLevels = "two nodes of one size, one fuller than the other"
	rules := []scoreRule{
		{Law: ScoresOneEach, Says: oneEachSays, Check: func(t *scoreTrial) error { return oneEach(len(t.Out), len(t.In.Nodes)) }},
		{Law: props.ScoreInRange, Check: sc.inRange},
		{Law: ScoresEqual, Says: "Nodes that differ only in name score the same.", Needs: "two such nodes", Check: equalNodes},
		{Law: props.ScorePacks, Needs: twoLevels, Check: sc.moves(1)},
		{Law: props.ScoreSpreads, Needs: twoLevels, Check: sc.moves(-1)},
	}
	if sc.Reservations {
		rules = append(rules, scoreRule{
			Law: ScoresUsableRoom, Says: "Equal usable room scores the same: what is reserved counts as used, or as not there.",
			Needs: "a reservation", Check: usableRoom,
		})
	}
	if sc.Shape.Weighted {
		rules = append(rules, scoreRule{
			Law: ScoresZeroWeight, Says: "The use of a resource of weight 0 changes no score.", Claim: true,
			Needs: "such a resource in use, and another with weight", Check: zeroWeight,
		})
	}
	return rules
}

func oneEach(scores, nodes int) error {
	if scores != nodes {
		return fmt.Errorf("there are %d scores for %d nodes", scores, nodes)
	}
	return nil
}

// below reports whether a is less than b by more than a tolerance, which is absolute near 0.
func below(a, b, tolerance float64) bool {
	return a < b && !(b-a <= tolerance*max(1, min(math.Abs(a), math.Abs(b))))
}

func differ(a, b, tolerance float64) bool { return below(a, b, tolerance) || below(b, a, tolerance) }

func (r scoreRange) check(name string, score, tolerance float64) error {
	switch {
	case math.IsNaN(score) || math.IsInf(score, 0):
		return fmt.Errorf("the score of %s is not finite", name)
	case r != scoreRange{} && (below(score, r.lo, tolerance) || below(r.hi, score, tolerance)):
		return fmt.Errorf("the score of %s is not from %v to %v", name, r.lo, r.hi)
	}
	return nil
}

func (sc Scores[In]) inRange(t *scoreTrial) error {
	for _, n := range t.In.Nodes {
		score, scored := t.Out[n.Name]
		err := scoreRange{sc.Min, sc.Max}.check(n.Name, score, t.Tolerance())
		switch {
		case !scored || err == nil:
		case !sc.fits(t.In.Request, n):
			return fmt.Errorf("%w. The request does not fit there; if the function never sees that, set the suite's Filtered", err)
		default:
			return err
		}
	}
	return nil
}

func (sc Scores[In]) fits(request props.Resources, n Node) bool {
	return !slices.ContainsFunc(sc.Shape.Resources, func(name string) bool {
		free := n.Capacity[name] - n.Used[name]
		return free < 0 || request[name] > free-n.Reserved[name]
	})
}

// eachLikePair judges every two nodes that differ at most in what they use.
func eachLikePair(t *scoreTrial, judge func(a, b Node) error) error {
	verdict := props.ErrNotExercised
	if len(t.Out) != len(t.In.Nodes) {
		return verdict
	}
	for i, a := range t.In.Nodes {
		for j, b := range t.In.Nodes {
			if i == j || !maps.Equal(a.Capacity, b.Capacity) || !maps.Equal(a.Reserved, b.Reserved) {
				continue
			}
			if err := judge(a, b); err == nil {
				verdict = nil
			} else if !errors.Is(err, props.ErrNotExercised) {
				return err
			}
		}
	}
	return verdict
}

func equalNodes(t *scoreTrial) error {
	return eachLikePair(t, func(a, b Node) error {
		switch {
		case !maps.Equal(a.Used, b.Used):
			return props.ErrNotExercised
		case differ(t.Out[a.Name], t.Out[b.Name], t.Tolerance()):
			return fmt.Errorf("%s and %s differ only in name", a.Name, b.Name)
		}
		return nil
	})
}

// moves checks that filling a node moves its score only in the given direction.
func (sc Scores[In]) moves(direction float64) func(*scoreTrial) error {
	usesMore := func(a, b Node) bool {
		return slices.ContainsFunc(sc.Shape.Resources, func(name string) bool { return a.Used[name] > b.Used[name] })
	}
	return func(t *scoreTrial) error {
		return eachLikePair(t, func(fuller, emptier Node) error {
			switch {
			case !usesMore(fuller, emptier) || usesMore(emptier, fuller) || !sc.fits(t.In.Request, fuller):
				return props.ErrNotExercised
			case below(direction*t.Out[fuller.Name], direction*t.Out[emptier.Name], t.Tolerance()):
				return fmt.Errorf("%s is fuller than %s", fuller.Name, emptier.Name)
			}
			return nil
		})
	}
}

// askEdited scores a copy of the model in which each node is edited, and reports whether that moves a score.
func askEdited(t *scoreTrial, edit func(Node)) (scores map[string]float64, moved bool, err error) {
	c := Candidates{Request: maps.Clone(t.In.Request), Weights: maps.Clone(t.In.Weights)}
	for _, n := range t.In.Nodes {
		n.Capacity, n.Used, n.Reserved = maps.Clone(n.Capacity), maps.Clone(n.Used), maps.Clone(n.Reserved)
		edit(n)
		c.Nodes = append(c.Nodes, n)
	}
	scores, err = t.Ask(c)
	return scores, err == nil && !maps.EqualFunc(t.Out, scores, func(a, b float64) bool { return !differ(a, b, t.Tolerance()) }), err
}

func usableRoom(t *scoreTrial) error {
	reserved := false
	fold := func(into func(Node) props.Resources, sign int64) func(Node) {
		return func(n Node) {
			for name, amount := range n.Reserved {
				if amount > 0 {
					into(n)[name] += sign * amount
					reserved = true
				}
			}
			clear(n.Reserved)
		}
	}
	asUsed, moved, err := askEdited(t, fold(func(n Node) props.Resources { return n.Used }, 1))
	if !reserved {
		return props.ErrNotExercised
	} else if !moved {
		return err
	}
	asGone, moved, err := askEdited(t, fold(func(n Node) props.Resources { return n.Capacity }, -1))
	if moved {
		return fmt.Errorf("with what is reserved used instead, it is %v; with it taken off the capacity, %v", asUsed, asGone)
	}
	return err
}

func zeroWeight(t *scoreTrial) error {
	weighted, used := false, false
	idle, moved, err := askEdited(t, func(n Node) {
		for name, weight := range t.In.Weights {
			weighted = weighted || weight > 0
			if weight == 0 && n.Used[name] > 0 && n.Used[name] <= n.Capacity[name]-n.Reserved[name]-t.In.Request[name] {
				n.Used[name], used = 0, true
			}
		}
	})
	switch {
	case !weighted || !used:
		return props.ErrNotExercised
	case moved:
		return fmt.Errorf("with the resources of weight 0 unused, it is %v", idle)
	}
	return err
}

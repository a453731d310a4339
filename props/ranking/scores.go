package ranking

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/bounds"
	"github.com/schedkern/schedkern/props/internal/typical"
)

// Laws of [Scores] and of [Normalize].
const (
	ScoresOneEach    props.Law = "scores.one-each"    // there is one score for each node
	ScoresEqual      props.Law = "scores.equal"       // nodes that differ only in name score the same
	ScoresUsableRoom props.Law = "scores.usable-room" // what is reserved counts as used, or as not there
	ScoresZeroWeight props.Law = "scores.zero-weight" // claim: a resource of weight 0 does not count
	ScoresKeepOrder  props.Law = "scores.keep-order"  // normalizing never reverses two scores
	ScoresLinear     props.Law = "scores.linear"      // claim: normalizing keeps the proportions of gaps
)

// Candidates is the model of [Scores]: the nodes that one request may go to.
type Candidates struct {
	Nodes   []Node // one or more
	Request props.Resources
	Weights map[string]int64 // of every resource: 1, or from 0 to 100 if the Shape is Weighted
}

// A Node is one of the [Candidates].
type Node struct {
	Name     string
	Capacity props.Resources
	Used     props.Resources
	Reserved props.Resources // for others, out of what is free
}

// Scores is the suite for a function that rates a list of nodes, with any
// normalizing that follows. For one node at a time, see [props.Score].
//
// By default it checks [ScoresOneEach], [props.ScoreInRange], [ScoresEqual] and,
// with Reservations, [ScoresUsableRoom]. You may claim [props.ScorePacks] or
// [props.ScoreSpreads], [props.CallAnyOrder] and, if the Shape is Weighted,
// [ScoresZeroWeight].
type Scores[In any] struct {
	// Score returns a score for each node, in the order of the nodes.
	Score func(In) ([]float64, error)

	// Min and Max are the range of scores. If both are 0, any finite score will do.
	Min, Max float64

	Filtered     bool // the request fits every node
	Reservations bool // nodes may have something Reserved

	// Build turns the model into an In. It is not needed if In is [Candidates].
	Build func(Candidates) In

	// Adjust, if set, edits each model first.
	Adjust func(*Candidates)

	Shape props.Shape // its Resources, Max, MaxItems, NoOverfull and Weighted
}

// Plan implements [props.Suite].
func (sc Scores[In]) Plan() (_ *props.Plan, err error) {
	if sc.Score == nil {
		return nil, errors.New("the suite's Score is not set")
	}
	if sc.Shape, err = bounds.Complete(sc.Shape); err != nil {
		return nil, err
	}
	if err := (scoreRange{sc.Min, sc.Max}).validate(); err != nil {
		return nil, err
	}
	return props.Model[Candidates, In, map[string]float64]{
		Name: "scores", Gen: sc.draw, Build: sc.Build, Call: sc.call, Rules: sc.rules(),
		Timed: func(in In) func() error {
			return func() error {
				scores, err := sc.Score(in)
				return typical.Busy(len(scores), err)
			}
		},
		Reorder: func(c Candidates) Candidates {
			slices.Reverse(c.Nodes)
			return c
		},
	}.Plan()
}

// call gives the scores by the names of the nodes.
func (sc Scores[In]) call(c Candidates, in In, _ func()) (map[string]float64, error) {
	scores, err := sc.Score(in)
	byName := make(map[string]float64, len(scores))
	for i, score := range scores {
		if i < len(c.Nodes) {
			byName[c.Nodes[i].Name] = score
		} else {
			byName["extra "+strconv.Itoa(i)] = score
		}
	}
	return byName, err
}

func (sc Scores[In]) draw(s *draw.Source) (c Candidates) {
	if typical.Wanted(s) {
		c = sc.drawTypical(s)
	} else {
		c = sc.drawAlike(s)
	}
	for _, name := range sc.Shape.Resources {
		if c.Weights[name] = 1; sc.Shape.Weighted {
			c.Weights[name] = s.Int64(0, 100)
		}
	}
	if sc.Adjust != nil {
		sc.Adjust(&c)
	}
	return c
}

func (sc Scores[In]) drawTypical(s *draw.Source) Candidates {
	n, scale := typical.Size(s), typical.NewScale(sc.Shape.Resources, typical.NodeCapacity, sc.Shape.Max)
	c := Candidates{Request: scale.Request(s), Weights: map[string]int64{}}
	c.Nodes = draw.List(s, n, n, func(i int) Node {
		node := Node{Name: "n" + strconv.Itoa(i), Capacity: scale.Times(typical.NodeCapacity), Used: scale.Used(s)}
		if sc.Reservations {
			node.Reserved = scale.Between(s, 0, 1)
		}
		sc.trim(node, c.Request, false)
		return node
	})
	return c
}

// drawAlike gives many nodes the size or the usage of the one before, since the laws compare like with like.
func (sc Scores[In]) drawAlike(s *draw.Source) Candidates {
	c := Candidates{Request: bounds.Amounts(s, sc.Shape), Weights: map[string]int64{}}
	var last Node
	c.Nodes = draw.List(s, 1, sc.Shape.MaxItems, func(i int) Node {
		n := Node{Name: "n" + strconv.Itoa(i), Capacity: bounds.Amounts(s, sc.Shape), Used: bounds.Amounts(s, sc.Shape)}
		if sc.Reservations {
			n.Reserved = bounds.Amounts(s, sc.Shape)
		}
		if likeness := s.Index(4); i > 0 && likeness > 0 {
			if n.Capacity = maps.Clone(last.Capacity); likeness == 3 {
				n.Used, n.Reserved = maps.Clone(last.Used), maps.Clone(last.Reserved)
			}
		}
		sc.trim(n, c.Request, s.Chance(0.1))
		last = n
		return n
	})
	return c
}

// trim brings a node's amounts within its capacity, which often makes an exact fit.
func (sc Scores[In]) trim(n Node, request props.Resources, overfull bool) {
	for _, name := range sc.Shape.Resources {
		room := n.Capacity[name]
		if sc.Filtered && request[name] > 0 {
			n.Capacity[name] = max(room, request[name])
			room = n.Capacity[name] - request[name]
		}
		if n.Used[name] > room && (!overfull || sc.Filtered || sc.Shape.NoOverfull) {
			n.Used[name] = room
		}
		if free := max(room-n.Used[name], 0); n.Reserved[name] > free {
			n.Reserved[name] = free
		}
	}
}

// A scoreRange is the Min and Max of a suite.
type scoreRange struct{ lo, hi float64 }

func (r scoreRange) validate() error {
	if !(r.lo <= r.hi) {
		return fmt.Errorf("the suite's Min is %v and its Max %v", r.lo, r.hi)
	}
	return nil
}

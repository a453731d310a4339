package frag

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/isa"
)

// checkedPairs is about how many answers of an operation are held against the
// reference's. Beyond it they are sampled, to keep a check quick at any size.
const checkedPairs = 5000

// loaded is a sample in the fast version's types.
type loaded struct {
	table   *frag.Table
	nodes   []frag.Node
	pods    []frag.Pod
	cluster *frag.Cluster
}

func operation(reference func(*sample) family.Op, fast func(*sample, *loaded) family.Op) family.Operation[sample] {
	return family.Operation[sample]{
		Reference: func(s sample) (family.Op, error) { return reference(&s), nil },
		Fast:      func(s sample, set isa.Set) (family.Op, error) { return onLoaded(&s, set, fast) },
	}
}

// onLoaded loads a sample into the fast version's types before op sees it.
func onLoaded(s *sample, set isa.Set, op func(*sample, *loaded) family.Op) (family.Op, error) {
	var b builder
	fast := loaded{table: b.table(s.typical), nodes: b.nodes(s.nodes)}
	fast.pods = lists.Map(s.pods, func(p fragref.Pod) frag.Pod { return *b.pod(p) })
	if fast.cluster = b.cluster(fast.table, fast.nodes, set); b.err != nil {
		return family.Op{}, b.err
	}
	return op(s, &fast), nil
}

// inTurn is the operation that runs each of n in turn.
func inTurn(n int, op func(i int) family.Op) family.Op {
	return family.Rotate(lists.Make(n, op))
}

// unchecked is an operation of the reference, which has nothing to be held against.
func unchecked(run func() error) family.Op {
	return family.Op{Run: run, Check: func() error { return nil }}
}

func (s *sample) measure(node int) (float64, error) {
	out, err := fragref.Amount(fragref.MeasureIn{Node: s.nodes[node], Typical: s.typical})
	return out.Score, err
}

func (s *sample) checkMeasure(node int, got float64) error {
	want, err := s.measure(node)
	return cmp.Or(err, near("the fragmentation", got, want, tolerance(s.nodes[node], s.typical)))
}

// score gives a refusal the score -1, as the fast version does.
func (s *sample) score(node, pod int) fragref.ScoreOut {
	out, err := fragref.Score(fragref.ScoreIn{Node: s.nodes[node], Pod: s.pods[pod], Typical: s.typical})
	if err != nil {
		out.Score = -1
	}
	return out
}

func (s *sample) checkRecorded(answers ...fragref.ScoreOut) error {
	if s.recorded == nil {
		return nil
	}
	return s.recorded(answers)
}

// measureEach times the fragmentation of one node, each in turn.
var measureEach = reloading(operation(measureEachReference, measureEachFast), measureEachReload, measureEachRead)

func measureEachReference(s *sample) family.Op {
	return inTurn(len(s.nodes), func(i int) family.Op {
		return unchecked(func() error { _, err := s.measure(i); return err })
	})
}

func measureEachFast(s *sample, fast *loaded) family.Op {
	var got float64
	return inTurn(len(s.nodes), func(i int) family.Op {
		table, node := fast.table, &fast.nodes[i]
		return family.Checked(
			func() error { got = table.Fragmentation(node); return nil },
			func() error { return s.checkMeasure(i, got) })
	})
}

// measureAll times the fragmentation of every node.
var measureAll = operation(measureAllReference, measureAllFast)

func measureAllReference(s *sample) family.Op {
	return unchecked(func() (err error) {
		for i := 0; i < len(s.nodes) && err == nil; i++ {
			_, err = s.measure(i)
		}
		return err
	})
}

func measureAllFast(s *sample, fast *loaded) family.Op {
	var got []float64
	return family.Checked(
		func() error { got = fast.cluster.AppendFragmentations(got[:0]); return nil },
		func() (err error) {
			for i := range s.nodes {
				err = cmp.Or(err, s.checkMeasure(i, got[i]))
			}
			return err
		})
}

// scoreEach times the score of pod i on node i, each in turn.
var scoreEach = reloading(operation(scoreEachReference, scoreEachFast), scoreEachReload, scoreEachRead)

func scoreEachReference(s *sample) family.Op {
	var got fragref.ScoreOut
	return inTurn(len(s.nodes), func(i int) family.Op {
		return s.ifRecorded(func() error { got = s.score(i, i); return nil }, func() error { return s.checkRecorded(got) })
	})
}

func scoreEachFast(s *sample, fast *loaded) family.Op {
	var got frag.Placement
	return inTurn(len(s.nodes), func(i int) family.Op {
		table, node, pod := fast.table, &fast.nodes[i], &fast.pods[i]
		return family.Checked(
			func() error { got = table.Score(node, pod); return nil },
			func() error {
				answer := caseScore(node, pod, got)
				return cmp.Or(sameScore(answer, s.score(i, i)), s.checkRecorded(answer))
			})
	})
}

// scoreAll times the scores of one pod, each in turn, on every node.
var scoreAll = reloading(operation(scoreAllReference, scoreAllFast), scoreAllReload, scoreAllRead)

func scoreAllReference(s *sample) family.Op {
	got := make([]fragref.ScoreOut, len(s.nodes))
	return inTurn(len(s.pods), func(pod int) family.Op {
		return s.ifRecorded(func() error {
			for i := range got {
				got[i] = s.score(i, pod)
			}
			return nil
		}, func() error { return s.checkRecorded(got...) })
	})
}

func scoreAllFast(s *sample, fast *loaded) family.Op {
	var got []frag.Placement
	return inTurn(len(s.pods), func(pod int) family.Op {
		return family.Checked(
			func() error { got = fast.cluster.AppendScores(got[:0], &fast.pods[pod]); return nil },
			func() error { return s.checkScores(fast, pod, got) })
	})
}

// ifRecorded checks the reference only where there is a recorded answer.
func (s *sample) ifRecorded(run, check func() error) family.Op {
	if s.recorded == nil {
		return unchecked(run)
	}
	return family.Checked(run, check)
}

func (s *sample) checkScores(fast *loaded, pod int, got []frag.Placement) error {
	answers, stride := make([]fragref.ScoreOut, len(s.nodes)), 1+len(s.nodes)*len(s.pods)/checkedPairs
	for i := range answers {
		answers[i] = caseScore(&fast.nodes[i], &fast.pods[pod], got[i])
		want := caseScore(&fast.nodes[i], &fast.pods[pod], fast.table.Score(&fast.nodes[i], &fast.pods[pod]))
		if (i+pod)%stride == 0 {
			want = s.score(i, pod)
		}
		if err := sameScore(answers[i], want); err != nil {
			return fmt.Errorf("node %d: %w", i, err)
		}
	}
	return s.checkRecorded(answers...)
}

func sameScore(got, want fragref.ScoreOut) error {
	if got.Score != want.Score || !slices.Equal(got.GPUs, want.GPUs) {
		return fmt.Errorf("the answer is %+v, not %+v", got, want)
	}
	return nil
}

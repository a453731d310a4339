package fragentry

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/entry"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/isa"
)

// checkedPairs is about how many answers of an operation are held against the
// reference's. Beyond it they are sampled, to keep a check quick at any size.
const checkedPairs = 5000

// A stage is a scene in the fast version's types.
type stage struct {
	table   *frag.Table
	nodes   []frag.Node
	pods    []frag.Pod
	cluster *frag.Cluster
}

func setup(load func() (scene, error), reference func(*scene) entry.Op, fast func(*scene, *stage) entry.Op) entry.Setup {
	return entry.Setup{
		Reference: func() (entry.Op, error) {
			s, err := load()
			if err != nil {
				return entry.Op{}, err
			}
			return reference(&s), nil
		},
		Fast: func(set isa.Set) (entry.Op, error) {
			s, err := load()
			b := builder{err}
			st := stage{table: b.table(s.typical), nodes: b.nodes(s.nodes)}
			for _, p := range s.pods {
				st.pods = append(st.pods, *b.pod(p))
			}
			if st.cluster = b.cluster(st.table, st.nodes, set); b.err != nil {
				return entry.Op{}, b.err
			}
			return fast(&s, &st), nil
		},
	}
}

// A cursor goes round and round the indices of a list.
type cursor struct{ at, len int }

func (c *cursor) next() int {
	i := c.at
	if c.at++; c.at == c.len {
		c.at = 0
	}
	return i
}

// round is the operation whose check runs it once for each index.
func (c *cursor) round(run func() error, check func(i int) error) entry.Op {
	return entry.Op{Run: run, Check: func() error {
		for range c.len {
			i := c.at
			if err := cmp.Or(run(), check(i)); err != nil {
				return fmt.Errorf("input %d: %w", i, err)
			}
		}
		return nil
	}}
}

// once is the operation of a reference, which needs no check against itself.
func once(run func() error) entry.Op { return entry.Op{Run: run, Check: run} }

func (s *scene) measure(node int) (float64, error) {
	out, err := fragref.Amount(fragref.MeasureIn{Node: s.nodes[node], Typical: s.typical})
	return out.Score, err
}

func (s *scene) checkMeasure(node int, got float64) error {
	want, err := s.measure(node)
	return cmp.Or(err, near("the fragmentation", got, want, tolerance(s.nodes[node], s.typical)))
}

// score gives a refusal the score -1, as the fast version does.
func (s *scene) score(node, pod int) fragref.ScoreOut {
	out, err := fragref.Score(fragref.ScoreIn{Node: s.nodes[node], Pod: s.pods[pod], Typical: s.typical})
	if err != nil {
		out.Score = -1
	}
	return out
}

func (s *scene) checkRecorded(answers ...fragref.ScoreOut) error {
	if s.recorded == nil {
		return nil
	}
	return s.recorded(answers)
}

// measureEach times the fragmentation of one node, each in turn.
func measureEach(load func() (scene, error)) entry.Setup {
	return setup(load, func(s *scene) entry.Op {
		c := cursor{len: len(s.nodes)}
		return once(func() error { _, err := s.measure(c.next()); return err })
	}, func(s *scene, st *stage) entry.Op {
		c, got := cursor{len: len(s.nodes)}, 0.0
		return c.round(
			func() error { got = st.table.Fragmentation(&st.nodes[c.next()]); return nil },
			func(i int) error { return s.checkMeasure(i, got) })
	})
}

// measureAll times the fragmentation of every node.
func measureAll(load func() (scene, error)) entry.Setup {
	return setup(load, func(s *scene) entry.Op {
		return once(func() (err error) {
			for i := 0; i < len(s.nodes) && err == nil; i++ {
				_, err = s.measure(i)
			}
			return err
		})
	}, func(s *scene, st *stage) entry.Op {
		var got []float64
		run := func() error { got = st.cluster.AppendFragmentations(got[:0]); return nil }
		return entry.Op{Run: run, Check: func() error {
			err := run()
			for i := range s.nodes {
				err = cmp.Or(err, s.checkMeasure(i, got[i]))
			}
			return err
		}}
	})
}

// scoreEach times the score of pod i on node i, each in turn.
func scoreEach(load func() (scene, error)) entry.Setup {
	return setup(load, func(s *scene) entry.Op {
		c, got := cursor{len: len(s.nodes)}, fragref.ScoreOut{}
		run := func() error { i := c.next(); got = s.score(i, i); return nil }
		return entry.Op{Run: run, Check: func() error { return cmp.Or(run(), s.checkRecorded(got)) }}
	}, func(s *scene, st *stage) entry.Op {
		c, got := cursor{len: len(s.nodes)}, frag.Placement{}
		return c.round(
			func() error { i := c.next(); got = st.table.Score(&st.nodes[i], &st.pods[i]); return nil },
			func(i int) error {
				answer := caseScore(&st.nodes[i], &st.pods[i], got)
				return cmp.Or(sameScore(answer, s.score(i, i)), s.checkRecorded(answer))
			})
	})
}

// scoreAll times the scores of one pod, each in turn, on every node.
func scoreAll(load func() (scene, error)) entry.Setup {
	return setup(load, func(s *scene) entry.Op {
		c, answers := cursor{len: len(s.pods)}, make([]fragref.ScoreOut, len(s.nodes))
		run := func() error {
			pod := c.next()
			for i := range answers {
				answers[i] = s.score(i, pod)
			}
			return nil
		}
		return entry.Op{Run: run, Check: func() error {
			if s.recorded == nil {
				return nil
			}
			return cmp.Or(run(), s.recorded(answers))
		}}
	}, func(s *scene, st *stage) entry.Op {
		c, got := cursor{len: len(s.pods)}, []frag.Placement{}
		return c.round(
			func() error { got = st.cluster.AppendScores(got[:0], &st.pods[c.next()]); return nil },
			func(pod int) error { return s.checkScores(st, pod, got) })
	})
}

func (s *scene) checkScores(st *stage, pod int, got []frag.Placement) error {
	answers, stride := make([]fragref.ScoreOut, len(s.nodes)), 1+len(s.nodes)*len(s.pods)/checkedPairs
	for i := range answers {
		answers[i] = caseScore(&st.nodes[i], &st.pods[pod], got[i])
		want := caseScore(&st.nodes[i], &st.pods[pod], st.table.Score(&st.nodes[i], &st.pods[pod]))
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

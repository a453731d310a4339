package cluster

import (
	"slices"
	"testing"

	"github.com/schedkern/schedkern/props/draw"
)

const allFeatures = Cordons<<1 - 1

func TestFeaturesBuildOnOneAnother(t *testing.T) {
	for _, c := range []struct {
		shape Shape
		want  Feature
	}{
		{Shape{}, Queues | Nesting | Limits},
		{Shape{With: Borrowing | AllDevices, Without: Limits}, Queues | Nesting | Guarantees | Borrowing | Devices | WholeDevices | AllDevices},
		{Shape{With: Borrowing | Gangs, Without: Queues}, Gangs},
	} {
		if got := c.shape.features(admitting); got != c.want {
			t.Errorf("%+v has the features %b, want %b", c.shape, got, c.want)
		}
	}
}

func TestGeneratedClustersAreValid(t *testing.T) {
	for seed := range uint64(1200) {
		s := draw.NewSource(seed)
		shape, sc := Shape{With: Feature(s.Index(int(allFeatures) + 1))}, scenario(seed%uint64(sharing+1))
		c, overfull := shape.draw(s, sc), shape.With.has(Overfull)
		if err := c.validate(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for _, node := range c.Nodes {
			if !overfull && !fits(nil, c.Free(node.Name), true) {
				t.Errorf("seed %d: %s is over-full", seed, node.Name)
			}
		}
		for _, q := range c.Queues {
			if len(c.Path(q.Name)) > maxDepth {
				t.Errorf("seed %d: %s is too deep", seed, q.Name)
			}
			if slices.ContainsFunc(c.resources(), func(r string) bool {
				guarantee, ceiling := c.guarantee(q, r), c.ceiling(q, r)
				return guarantee > ceiling || guarantee < c.guarantee(Queue{Name: q.Name}, r) || (!overfull && c.charge(q.Name, r, false) > ceiling)
			}) {
				t.Errorf("seed %d: the settings of %s contradict each other or its usage: %+v", seed, q.Name, c)
			}
		}
	}
}

package cluster

import (
	"testing"

	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
)

func TestBenchmarksGetHealthyClustersOfTheirSize(t *testing.T) {
	for _, with := range []Feature{0, Queues, Guarantees | Limits, Devices | Spread, ^Feature(0)} {
		for sc := placing; sc <= sharing; sc++ {
			for _, n := range []int{1, 2, 10, 37} {
				c := Shape{With: with}.draw((*draw.Source)(stream.Typical(1, n, n)), sc)
				size := len(c.Nodes)
				switch sc {
				case dividing, admitting:
					size = len(c.Queues)
				case sharing:
					size = len(c.Jobs)
				}
				if err := c.validate(); err != nil || size != n {
					t.Fatalf("features %b, scenario %d: size %d, want %d; %v", with, sc, size, n, err)
				}
				for _, node := range c.Nodes {
					if !fits(nil, c.Free(node.Name), true) {
						t.Errorf("features %b, scenario %d, size %d: %s is over-full", with, sc, n, node.Name)
					}
				}
				job := c.Pending()
				if sc != dividing && sc != preempting && sc != sharing && !c.withinLimits(job.Queue, job.Request(), true) {
					t.Errorf("features %b, scenario %d, size %d: %s has no quota", with, sc, n, job.Name)
				}
			}
		}
	}
}

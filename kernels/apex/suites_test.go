package apex_test

import (
	"math"
	"testing"

	"github.com/schedkern/schedkern/kernels/apex"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

var apexShape = props.Shape{Resources: []string{"cpu", "memory"}, Max: math.MaxInt32 / 2}

func resourcesOf(r props.Resources) apex.Resources {
	return apex.Resources{Memory: r["memory"], VCores: r["cpu"]}
}

// placerOf makes each pod a container that must get a host. With apart, all are strict peers.
func placerOf(b props.Batch, apart bool) *apex.Placer {
	cluster := check.Must(apex.NewCluster(len(b.Nodes)))
	for host, n := range b.Nodes {
		if err := cluster.Report(host, apex.Report{Running: true, Capacity: resourcesOf(n.Capacity), Used: resourcesOf(n.Used)}); err != nil {
			panic(err)
		}
	}
	plan := apex.Plan{Strict: make([][]string, 1)}
	for _, pod := range b.Pods {
		plan.Containers = append(plan.Containers, apex.Container{ID: pod.Name, Need: resourcesOf(pod.Request), Groups: []string{pod.Name, pod.Name}})
		if apart {
			plan.Strict[0] = append(plan.Strict[0], pod.Name)
		}
	}
	return check.Must(apex.NewPlacer(cluster, plan))
}

func TestPlacementSuite(t *testing.T) {
	suite := func(apart bool) props.Suite {
		return props.Placement[props.Batch]{Shape: apexShape, Place: func(b props.Batch) (map[string]string, error) {
			placer, nodes := placerOf(b, apart), map[string]string{}
			for i, pod := range b.Pods {
				if p := check.Must(placer.Place(i)); p.Kind == apex.OnHost {
					nodes[pod.Name] = b.Nodes[p.Host].Name
				}
			}
			return nodes, nil
		}}
	}
	t.Run("strict peers", func(t *testing.T) { props.Test(t, suite(true), props.Cases(300)) })
	t.Run("no peers", func(t *testing.T) {
		props.Test(t, suite(false), props.Cases(300), props.Claim(props.PlacementComplete),
			props.Waive(props.PlacementWithinCapacity, "as in Apex, only a report changes what a host has free"))
	})
}

func TestFilterSuite(t *testing.T) {
	props.Test(t, props.Filter[props.Offer]{Shape: apexShape, Fits: func(o props.Offer) (bool, error) {
		p, err := placerOf(props.Batch{Nodes: []props.Node{o.Node}, Pods: []props.Task{{Request: o.Request}}}, false).Place(0)
		return p.Kind == apex.OnHost, err
	}}, props.Cases(500))
}

func TestNoAllocSuite(t *testing.T) {
	props.Test(t, props.NoAlloc[*apex.Placer]{
		Gen: func(s *draw.Source) *apex.Placer { return placerOf(apexShape.Batch(s), true) },
		Call: func(p *apex.Placer) {
			p.Reset()
			for i, err := 0, error(nil); err == nil; i++ {
				_, err = p.Place(i)
			}
		},
	}, props.Cases(100))
}

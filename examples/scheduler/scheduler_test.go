package scheduler

import (
	"fmt"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

func TestJobOrder(t *testing.T) {
	huge := func(j Job) bool { return j.Priority <= -1<<30 || j.Priority >= 1<<30 }
	props.Test(t, props.Comparator[Job]{Compare: CompareJobs},
		props.WaiveIf(props.ComparatorAntisymmetric, "priorities are subtracted in 32 bits", huge),
		props.WaiveIf(props.ComparatorTransitive, "priorities are subtracted in 32 bits", huge))
}

func TestJobOrderInRange(t *testing.T) {
	props.Test(t, props.Comparator[Job]{
		Compare: CompareJobs,
		Gen:     draw.Fill[Job](draw.Within(0, 1000)),
		Keys:    []props.Key[Job]{props.By(func(j Job) int32 { return j.Priority }).Descending()},
	})
}

func podOf(t props.Task) Pod {
	return Pod{Name: t.Name, CPU: t.Request["cpu"], GPU: t.Request["gpu"], Priority: t.Priority}
}

type preemption struct {
	node Node
	pod  Pod
}

var victims = props.Victims[preemption]{
	Shape: props.Shape{Resources: []string{"cpu", "gpu"}},
	Build: func(p props.Preemption) preemption {
		node := Node{CPU: p.Capacity["cpu"], GPU: p.Capacity["gpu"]}
		for _, task := range p.Tasks {
			node.Pods = append(node.Pods, podOf(task))
		}
		return preemption{node, podOf(p.Preemptor)}
	},
	Select:   func(p preemption) ([]string, error) { return p.node.Victims(p.pod), nil },
	Eligible: func(preemptor, task props.Task) bool { return task.Priority < preemptor.Priority },
}

func TestVictims(t *testing.T) {
	props.Test(t, victims, props.Claim(props.VictimsSufficient, props.VictimsMinimal,
		props.VictimsComplete, props.VictimsLowest, props.CallAnyOrder))
}

func FuzzVictims(f *testing.F) { props.Fuzz(f, victims, props.Claim(props.VictimsMinimal)) }

func TestShare(t *testing.T) {
	props.Test(t, props.Share[props.Usage]{
		Share: func(u props.Usage) (float64, error) { return DominantShare(u.Used, u.Total), nil },
	}, props.Claim(props.ShareExact))
}

func TestFairShares(t *testing.T) {
	props.Test(t, props.Division[props.Pool, float64]{
		Shape: props.Shape{NoGuarantees: true, NoLimits: true},
		Adjust: func(p *props.Pool) {
			for i := range p.Queues {
				p.Queues[i].Weight = max(p.Queues[i].Weight, 1)
			}
		},
		Divide: func(p props.Pool, _ func()) ([]float64, error) {
			var teams []Team
			for _, q := range p.Queues {
				teams = append(teams, Team{Weight: float64(q.Weight), Wants: float64(q.Demand)})
			}
			return FairShares(float64(p.Capacity), teams), nil
		},
	}, props.Claim(props.DivisionNoWaste, props.DivisionFair, props.DivisionEqual, props.CallAnyOrder))
}

func nodeOf(n props.Node) *Node {
	running := podOf(props.Task{Name: "running", Request: n.Used})
	return &Node{Name: n.Name, CPU: n.Capacity["cpu"], GPU: n.Capacity["gpu"], Pods: []Pod{running}}
}

func TestPlace(t *testing.T) {
	type cluster struct {
		nodes []*Node
		pods  []Pod
	}
	props.Test(t, props.Placement[cluster]{
		Shape: props.Shape{Resources: []string{"cpu", "gpu"}},
		Build: func(b props.Batch) (c cluster) {
			for _, node := range b.Nodes {
				c.nodes = append(c.nodes, nodeOf(node))
			}
			for _, pod := range b.Pods {
				c.pods = append(c.pods, podOf(pod))
			}
			return c
		},
		Place: func(c cluster) (map[string]string, error) { return Place(c.nodes, c.pods), nil },
	}, props.Claim(props.PlacementComplete))
}

func TestBookkeeping(t *testing.T) {
	props.Test(t, props.Ledger[*Node, Pod]{
		Build: nodeOf,
		Request: func(s *draw.Source, name string) Pod {
			return Pod{Name: name, CPU: s.Int64(0, 64_000), GPU: s.Int64(0, 8), Priority: int32(s.Int(0, 9))}
		},
		Try:      (*Node).Fits,
		Allocate: (*Node).Bind,
		Release:  (*Node).Unbind,
	})
	props.Test(t, props.Copy[*Node]{Clone: (*Node).Clone})
}

type offer struct {
	node Node
	pod  Pod
}

func TestFits(t *testing.T) {
	gen := draw.Fill[offer](draw.Within(0, 1<<40))
	props.Test(t, props.Filter[offer]{
		Gen: gen,
		Describe: func(o offer) props.Offer {
			used := props.Resources{}
			for _, p := range o.node.Pods {
				used["cpu"] += p.CPU
				used["gpu"] += p.GPU
			}
			return props.Offer{
				Node:    props.Node{Capacity: props.Resources{"cpu": o.node.CPU, "gpu": o.node.GPU}, Used: used},
				Request: props.Resources{"cpu": o.pod.CPU, "gpu": o.pod.GPU},
			}
		},
		Fits: func(o offer) (bool, error) { return o.node.Fits(o.pod), nil },
	})
	props.Test(t, props.NoAlloc[offer]{Gen: gen, Call: func(o offer) { o.node.Fits(o.pod) }})
	props.Test(t, props.Agreement[offer, bool]{
		Gen:       gen,
		Reference: func(o offer) (bool, error) { return o.node.Clone().Bind(o.pod), nil },
		Candidate: func(o offer) (bool, error) { return o.node.Fits(o.pod), nil },
	})
}

func TestSparesTheSystemBand(t *testing.T) {
	type settings struct{ SystemPriority int32 }
	props.Test(t, props.Given(draw.Fill[settings](), func(config settings) props.Suite {
		suite := victims
		suite.Select = func(p preemption) ([]string, error) {
			p.pod.Priority = min(p.pod.Priority, config.SystemPriority)
			return p.node.Victims(p.pod), nil
		}
		return props.Extend(suite, props.Rule[props.Preemption, []string]{
			Law: "victims.spare-system", Says: "No task of the system band is evicted.",
			Check: func(t *props.Trial[props.Preemption, []string]) error {
				for _, task := range t.In.Tasks {
					if task.Priority >= config.SystemPriority && slices.Contains(t.Out, task.Name) {
						return fmt.Errorf("%s is evicted", task.Name)
					}
				}
				return nil
			},
		})
	}))
}

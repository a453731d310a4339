package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/gpu"
)

func newGPUsCommand(o *options) *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "gpus",
		Short: "Count the idle GPUs, and those that the usual pods cannot use",
		Args:  cobra.NoArgs,
		RunE: o.answering(func(_ *cobra.Command, c *cluster.Cluster) (answer, error) {
			c.Expect(cluster.Pods)
			report, err := gpu.Find(c).Measure()
			if err != nil {
				return nil, err
			}
			a := newGPUsAnswer(report)
			if out != "" {
				a.setWarnings(c.Warnings)
				err = writePage(out, a)
			}
			return a, err
		}),
	}
	cmd.Flags().StringVar(&out, "out", "", "Also draw each node's GPUs on an HTML page, in this `file`")
	return cmd
}

type gpusAnswer struct {
	header
	usage
	Nodes []nodeUsage `json:"nodes"`
	Usual []usualPod  `json:"usual_pods"`
}

type usage struct {
	Total      float64  `json:"total"`
	Idle       float64  `json:"idle"`
	Fragmented float64  `json:"fragmented"`
	Reasons    []reason `json:"reasons"`
}

type reason struct {
	Reason string  `json:"reason"`
	GPUs   float64 `json:"gpus"`
}

type nodeUsage struct {
	Name  string `json:"name"`
	Model string `json:"model"`
	usage
	report gpu.NodeReport
}

type usualPod struct {
	Example  string  `json:"example"`
	Pods     int     `json:"pods"`
	Weight   float64 `json:"weight"`
	GPUs     float64 `json:"gpus"`
	Requests string  `json:"requests"`
	MoreFit  int64   `json:"more_fit"`
}

// places hides the rounding in sums of parts of GPUs.
const places = 6

func newGPUsAnswer(r *gpu.Report) *gpusAnswer {
	a := &gpusAnswer{usage: newUsage(r.Usage), Nodes: []nodeUsage{}, Usual: []usualPod{}}
	for _, n := range r.Nodes {
		a.Nodes = append(a.Nodes, nodeUsage{n.Name, n.Pools[0].Model, newUsage(n.Usage), n})
	}
	for _, u := range r.Usual {
		a.Usual = append(a.Usual, usualPod{u.Example.ID(), u.Pods, rounded(u.Weight, places), rounded(u.GPUs, places), u.Example.Request.String(), u.MoreFit})
	}
	return a
}

func newUsage(u gpu.Usage) usage {
	result := usage{rounded(u.Total, places), rounded(u.Idle, places), rounded(u.Fragmented, places), []reason{}}
	for _, r := range u.Reasons() {
		result.Reasons = append(result.Reasons, reason{r.Text, rounded(r.GPUs, places)})
	}
	return result
}

// Summary is the answer in a sentence or two.
func (a *gpusAnswer) Summary() string {
	if len(a.Nodes) == 0 {
		return "No node offers a GPU."
	}
	counts := fmt.Sprintf("%s of %s GPUs on %s are idle.", number(a.Idle), number(a.Total), cluster.Count(len(a.Nodes), "node"))
	if len(a.Usual) == 0 {
		return counts + " No pod asks for a GPU, so none counts as fragmented."
	}
	return fmt.Sprintf("%s %s of those are fragmented: on average, a usual pod cannot use them.", counts, number(a.Fragmented))
}

// Why lists the reasons, the largest first.
func (u usage) Why() string {
	var texts []string
	for _, r := range u.Reasons {
		texts = append(texts, r.Reason)
	}
	return strings.Join(texts, "; ")
}

// longestTable is how many nodes or pods a table has. JSON and the page have all.
const longestTable = 10

func (a *gpusAnswer) print(w io.Writer) error {
	p := newPrinter(w)
	p.row(a.Summary())
	if a.Fragmented > 0 {
		p.table("FRAGMENTED", "WHY")
		for _, r := range a.Reasons {
			p.row(number(r.GPUs), r.Reason)
		}
		p.table("WORST NODES", "MODEL", "GPUS", "IDLE", "FRAGMENTED", "WHY")
		for _, n := range a.Nodes[:min(len(a.Nodes), longestTable)] {
			if n.Fragmented > 0 {
				p.row(n.Name, cmp.Or(n.Model, "<none>"), number(n.Total), number(n.Idle), number(n.Fragmented), n.Why())
			}
		}
	}
	if len(a.Usual) > 0 {
		p.table("USUAL PODS, SUCH AS", "PODS", "GPUS EACH", "MORE THAT FIT", "REQUESTS")
		for _, u := range a.Usual[:min(len(a.Usual), longestTable)] {
			p.row(u.Example, strconv.Itoa(u.Pods), number(u.GPUs), fmt.Sprint(u.MoreFit), u.Requests)
		}
		if more := len(a.Usual) - longestTable; more > 0 {
			p.linef("and %d more, which -o json lists", more)
		}
	}
	return p.Flush()
}

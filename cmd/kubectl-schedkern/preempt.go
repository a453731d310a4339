package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/preempt"
)

func newPreemptCommand(o *options) *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "preempt --pod FILE|NAMESPACE/NAME",
		Short: "Say whether a pod fits, or which pods kube-scheduler would evict for it",
		Args:  cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			if name == "-" && slices.Contains(*o.files.Filenames, "-") {
				return errors.New("only one of --pod and -f can read standard input")
			}
			return nil
		},
		RunE: o.answering(func(cmd *cobra.Command, c *cluster.Cluster) (answer, error) {
			c.Expect(cluster.Pods, cluster.Budgets, cluster.PriorityClasses, cluster.RuntimeClasses)
			pod, err := findPod(c, name, *o.config.Namespace, cmd.InOrStdin())
			if err != nil {
				return nil, err
			}
			decision, err := preempt.Decide(c, pod)
			if err != nil {
				return nil, err
			}
			return newPreemptAnswer(pod, decision), nil
		}),
	}
	cmd.Flags().StringVar(&name, "pod", "", "The pod: the file of its manifest, or the namespace and name of one in the cluster")
	cobra.CheckErr(cmd.MarkFlagRequired("pod"))
	return cmd
}

// findPod takes name for a file's if there is such a file.
func findPod(c *cluster.Cluster, name, namespace string, stdin io.Reader) (*cluster.Pod, error) {
	if info, err := os.Stat(name); name == "-" || err == nil && !info.IsDir() || errors.Is(err, fs.ErrPermission) {
		pod, err := cluster.ReadPod(name, namespace, stdin)
		if err != nil {
			return nil, err
		}
		return pod, c.Admit(pod)
	}
	id := name
	if !strings.Contains(name, "/") {
		id = cmp.Or(namespace, "default") + "/" + name
	}
	if pod := c.Pod(id); pod != nil {
		return pod, nil
	}
	return nil, fmt.Errorf("--pod %s: there is no such file, and the cluster has no pod %s", name, id)
}

type preemptAnswer struct {
	header
	Pod      string              `json:"pod"`
	Status   preempt.Status      `json:"status"`
	Node     *string             `json:"node"`
	Victims  []string            `json:"victims"`
	Reason   string              `json:"reason"`
	Tied     bool                `json:"tied"`
	Caveats  []string            `json:"caveats"`
	Verdicts map[string][]string `json:"verdicts"`

	pod     *cluster.Pod
	victims []preempt.Victim
}

func newPreemptAnswer(pod *cluster.Pod, d *preempt.Answer) *preemptAnswer {
	a := &preemptAnswer{
		Pod: pod.ID(), Status: d.Status, Victims: []string{}, Reason: d.Reason, Tied: d.Tied,
		Caveats: append([]string{}, d.Caveats...), Verdicts: d.Verdicts, pod: pod, victims: d.Victims,
	}
	if d.Status == preempt.Preempts {
		a.Node = &d.Node
	}
	for _, v := range d.Victims {
		a.Victims = append(a.Victims, v.ID())
	}
	slices.Sort(a.Victims)
	return a
}

func (a *preemptAnswer) print(w io.Writer) error {
	p := newPrinter(w)
	p.linef("Pod:      %s, of priority %d, asks for %s", a.Pod, a.pod.Priority, cmp.Or(a.pod.Request.String(), "nothing"))
	if a.Status == preempt.Preempts {
		p.linef("Answer:   preempts %s on %s", cluster.Count(len(a.victims), "pod"), *a.Node)
	} else {
		p.linef("Answer:   %s", a.Status)
	}
	p.linef("Reason:   %s", a.Reason)
	for _, caveat := range a.Caveats {
		p.linef("Caveat:   %s", caveat)
	}
	if len(a.victims) > 0 {
		p.table("VICTIM", "PRIORITY", "STARTED", "BUDGETS", "FREES")
	}
	for _, v := range a.victims {
		started := "<none>"
		if !v.Start.IsZero() {
			started = v.Start.UTC().Format(time.RFC3339)
		}
		p.row(v.ID(), fmt.Sprint(v.Priority), started, cmp.Or(strings.Join(v.Budgets, ", "), "<none>"), cmp.Or(v.Request.String(), "room for a pod"))
	}
	p.table("NODES", "VERDICT", "NAMES")
	for _, verdict := range slices.Sorted(maps.Keys(a.Verdicts)) {
		p.row(fmt.Sprint(len(a.Verdicts[verdict])), verdict, cluster.Some(a.Verdicts[verdict]))
	}
	return p.Flush()
}

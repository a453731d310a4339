package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/bench/replay"
)

type replayFlags struct {
	nodes, policies, seeds, load, out string
	nodeCount, workers                int
	pods                              []string
	audit, asJSON                     bool
}

func newReplayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay",
		Short: "Compare GPU placement policies on a trace, as the FGD paper does",
		Long: `Compare GPU placement policies on a trace, as the FGD paper does.

There is an experiment for each pod list, policy and seed. Without files, the
cluster and the pods are synthetic. Further arguments are further pod lists, so
a shell pattern works after --pods.`,
		Example: `  schedkern replay --out replay
  schedkern replay --policy all,fgd-balance
  schedkern replay --nodes openb_node_list_gpu_node.csv --pods openb_pod_list_*.csv --out replay
  schedkern replay --nodes profile.json --node-count 500 --policy bestfit,fgd --load 110`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && len(f.pods) == 0 {
				return fmt.Errorf("is %q for --nodes or for --pods?", args[0])
			}
			f.pods = append(f.pods, args...)
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.nodes, "nodes", "", "the node list, as a `CSV` file; or a hardware profile, with --node-count")
	flags.IntVar(&f.nodeCount, "node-count", 0, "make the cluster of `N` machines like the profile given to --nodes")
	flags.StringArrayVar(&f.pods, "pods", nil, "a pod list, as a `CSV` file; may be repeated")
	flags.StringVar(&f.policies, "policy", "all", "a `LIST` of "+policyNames)
	flags.StringVar(&f.seeds, "seeds", "42-51", "a `LIST` of seeds and ranges")
	flags.StringVar(&f.load, "load", fmt.Sprint(replay.PaperLoad), "pods arrive until they ask for this `PERCENT` of all GPUs")
	flags.StringVar(&f.out, "out", "", "write the three tables, the curves and a page into `DIR`")
	flags.BoolVar(&f.audit, "audit", false, "recount every placement, and fail if anything is over-committed")
	flags.IntVar(&f.workers, "workers", 0, "run `N` experiments at a time (default one for each core)")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	return cmd
}

func (f *replayFlags) run(cmd *cobra.Command) error {
	var in replayInput
	err := untilInterrupted(cmd.Context(), func() (err error) {
		in, err = f.read()
		return err
	})
	if err == nil && f.out != "" {
		err = checkOutputs(nil, filepath.Join(f.out, "index.html"))
	}
	if err != nil {
		return err
	}
	bar := newProgressBar(cmd.ErrOrStderr(), "replay")
	in.study.Progress = bar.update
	results, err := replay.Run(cmd.Context(), in.study)
	bar.clear()
	results.Warnings = append(in.warnings, results.Warnings...)
	for _, warning := range results.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
	}
	if err != nil && (!errors.Is(err, context.Canceled) || len(results.Experiments) == 0) {
		return err
	}
	if results.Note = in.note; err != nil {
		results.Note += "The run was interrupted: these are the experiments that had finished."
	}
	if f.out != "" {
		if err := results.Save(f.out); err != nil {
			return err
		}
		defer fmt.Fprintln(cmd.ErrOrStderr(), "\nTables and curves:", filepath.Join(f.out, "index.html"))
	}
	return errors.Join(err, f.print(cmd, results, err == nil))
}

func (f *replayFlags) print(cmd *cobra.Command, results *replay.Result, complete bool) error {
	if !f.asJSON {
		return results.WriteText(cmd.OutOrStdout())
	}
	return writeJSON(cmd.OutOrStdout(), struct {
		Version   int              `json:"version"`
		Complete  bool             `json:"complete"`
		Synthetic bool             `json:"synthetic"`
		Nodes     int              `json:"nodes"`
		GPUs      int              `json:"gpus"`
		Load      int              `json:"load"`
		Summaries []replay.Summary `json:"summaries"`
		Overall   []replay.Summary `json:"overall,omitzero"`
	}{1, complete, f.nodes == "" || len(f.pods) == 0, results.Nodes, results.GPUs, results.Load, results.Summaries(), results.Overall()})
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/bench"
	"github.com/schedkern/schedkern/bench/replay"
	"github.com/schedkern/schedkern/fuzz"
)

// benchCases is how many generated cases each kernel answers before it is timed.
const benchCases = 100

type benchCommand struct {
	bench.Options
	pattern, node, out, machineOut string
	scale, asJSON                  bool
}

func newBenchCommand() *cobra.Command {
	var b benchCommand
	cmd := &cobra.Command{
		Use:   "bench [CASES...]",
		Short: "Describe the machine, check the kernels and time them",
		Long: `Describe the machine, check the kernels, and time each against its reference.

With no arguments it runs the built-in workloads, in about two minutes. With case
files ("-" is standard input), it times one call on each of their cases instead.
An interrupt keeps the workloads that were finished.

The frag-node workloads run on a cluster of machines like the one given to --node
or, if this machine has GPUs, like this one.`,
		Example: `  schedkern bench
  schedkern bench --workload 'frag-*' --out frag.txt
  schedkern bench --node h100.json --workload 'frag-node-*'
  schedkern bench --scale --workload drf
  schedkern bench my-cluster.jsonl`,
		RunE: b.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&b.pattern, "workload", "", "only the workloads, curves or cases that match this `GLOB`, or any of several with commas between")
	flags.StringVar(&b.node, "node", "", "add the frag-node workloads, on a cluster of machines like this hardware `PROFILE`")
	flags.BoolVar(&b.scale, "scale", false, "time each kernel from 10 to 100,000 elements, and fit its growth")
	flags.StringVar(&b.out, "out", "", "write every sample to `FILE`, for benchstat, compare and report")
	flags.StringVar(&b.machineOut, "hw-out", "", "write the hardware profile of this run to `FILE`")
	flags.StringVar(&b.ProfileDir, "profile", "", "write a CPU profile of each workload into `DIR`")
	flags.IntVar(&b.Samples, "count", bench.DefaultSamples, "take `N` samples of each implementation")
	flags.DurationVar(&b.SampleTime, "benchtime", 0, "the `DURATION` of one sample (default 50ms, or less to fit a long suite into its time)")
	flags.BoolVar(&b.asJSON, "json", false, "print JSON")
	return cmd
}

func (b *benchCommand) run(cmd *cobra.Command, files []string) error {
	if err := cmp.Or(b.Check(), checkOutputs(append([]string{b.node}, files...), b.out, b.machineOut)); err != nil {
		return err
	}
	b.Machine = detectMachine()
	var suite *bench.Suite
	err := untilInterrupted(cmd.Context(), func() (err error) {
		suite, err = b.suite(files, cmd.InOrStdin(), cmd.ErrOrStderr())
		return err
	})
	if err != nil {
		return err
	}
	if err := measure(cmd.Context(), b.Machine); err != nil {
		return err
	}
	text := cmd.OutOrStdout()
	if b.asJSON {
		text = cmd.ErrOrStderr()
	} else {
		fmt.Fprintln(text, b.Machine)
	}
	if err := checkFamilies(cmd, suite.Families(), text); err != nil {
		return err
	}

	bar := newProgressBar(cmd.ErrOrStderr(), "timing")
	b.Progress = bar.update
	result, runErr := suite.Run(cmd.Context(), b.Options)
	bar.clear()
	if result == nil {
		return runErr
	}
	if errors.Is(runErr, bench.ErrWrong) {
		fmt.Fprintln(text, runErr)
		runErr = errFound
	}
	return cmp.Or(b.deliver(cmd, result), runErr)
}

func (b *benchCommand) suite(files []string, stdin io.Reader, stderr io.Writer) (*bench.Suite, error) {
	switch {
	case b.node != "" && (b.scale || len(files) > 0):
		return nil, errors.New("--node adds to the built-in workloads, and goes with neither --scale nor case files")
	case b.scale && len(files) > 0:
		return nil, errors.New("--scale generates its own clusters, and takes no case files")
	case b.scale:
		return bench.Curves(b.pattern)
	case len(files) > 0:
		opened, closeAll, err := openCaseFiles(files, stdin)
		if err != nil {
			return nil, err
		}
		defer closeAll()
		return bench.Cases(casesOf(opened), b.pattern)
	}
	return b.builtIn(stderr)
}

// builtIn returns the built-in workloads, with those on the node that --node gives
// or that this machine is.
func (b *benchCommand) builtIn(stderr io.Writer) (*bench.Suite, error) {
	if b.node != "" {
		nodes, warning, err := readNodesLike(b.node, 1)
		if err != nil {
			return nil, err
		}
		if warning != "" {
			fmt.Fprintln(stderr, "warning:", warning)
		}
		return bench.WorkloadsOn(nodes[0], b.pattern)
	}
	nodes, noNode := replay.NodesLike(b.Machine, 1)
	if noNode == nil {
		return bench.WorkloadsOn(nodes[0], b.pattern)
	}
	if len(b.Machine.GPUs) > 0 {
		fmt.Fprintln(stderr, "warning: the frag-node workloads are left out:", noNode)
	}
	suite, err := bench.Workloads(b.pattern)
	if err != nil && strings.Contains(b.pattern, "frag-node") {
		err = errors.New("the frag-node workloads need a machine with GPUs, or its profile as --node")
	}
	return suite, err
}

// checkFamilies runs a short round of "schedkern check".
func checkFamilies(cmd *cobra.Command, families []string, w io.Writer) error {
	if len(families) == 0 {
		return nil
	}
	bar := newProgressBar(cmd.ErrOrStderr(), "checking")
	h := huntFlags{Options: fuzz.Options{Kernels: strings.Join(families, ","), Seed: 1, Count: benchCases, Progress: bar.update}}
	report, err := fuzz.Check(cmd.Context(), h.Options)
	bar.clear()
	if len(report.Findings) > 0 {
		h.print(w, report, err == nil)
		return errFound
	} else if err != nil {
		return err
	}
	total, _ := printTallies(io.Discard, report.Kernels)
	fmt.Fprintf(w, "Checked %d kernels on %d recorded and %d generated cases: all agree.\n\n", len(report.Kernels), total.Recorded, total.Generated)
	return nil
}

// deliver saves and prints what was finished. A run that finished nothing leaves
// an earlier file as it was.
func (b *benchCommand) deliver(cmd *cobra.Command, result *bench.Result) error {
	for _, refusal := range result.Refused {
		fmt.Fprintln(cmd.ErrOrStderr(), "not timed:", refusal)
	}
	var saveErr error
	if len(result.File.Benchmarks) > 0 {
		saveErr = errors.Join(save(b.out, result.File.Write), save(b.machineOut, result.Machine.WriteJSON))
	}
	if b.asJSON {
		return errors.Join(saveErr, result.WriteJSON(cmd.OutOrStdout()))
	}
	return errors.Join(saveErr, result.WriteText(cmd.OutOrStdout()))
}

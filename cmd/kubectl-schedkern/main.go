// Kubectl-schedkern asks schedkern's kernels about a Kubernetes cluster. On the
// PATH, it is kubectl's plugin "schedkern". It only ever reads.
//
// Answers go to standard output and warnings to standard error. The exit status
// is 0 for any answer, and 2 for bad usage or input. docs/cluster.md is the guide.
package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker in `make install` and `make dist`.
var version string

func main() {
	// Reading makes mostly garbage. Collecting half as often saves about a sixth of the time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run is the whole program. It returns the exit status.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if err := root.Execute(); err != nil {
		fmt.Fprintln(stderr, "error:", printable(err.Error()))
		return 2
	}
	return 0
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "kubectl-schedkern",
		Short: "Ask about a cluster's GPUs, shares and preemption",
		Long: `Ask about a cluster's GPUs, shares and preemption. It reads the current context,
or the files of -f, and changes nothing. It always reads all namespaces.`,
		Example: `  kubectl schedkern gpus
  kubectl get nodes,pods,pdb,priorityclasses,runtimeclasses -A -o json > cluster.json
  kubectl schedkern preempt -f cluster.json --pod urgent.yaml`,
		Annotations:       map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl schedkern"},
		Version:           cmp.Or(version, "(devel)"),
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	o := newOptions(root.PersistentFlags())
	root.AddCommand(newGPUsCommand(o), newSharesCommand(o), newPreemptCommand(o), newExportCommand(o))
	return root
}

package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker in packages that `make dist` builds.
var version string

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "schedkern",
		Short: "Check, fuzz and time scheduling kernels",
		Long: `Check, fuzz and time scheduling kernels: the shares, comparators, scores and
choices of victims that a cluster scheduler's decisions come from.

The exit status is 0 if all is well, 1 for a finding or a regression, and 2 for
bad usage, bad input or a run that could not be done.`,
		Example: `  schedkern bench
  schedkern check --kernel 'drf.*' --exec 'python3 my_drf.py'
  schedkern gate --base main ./...`,
		Version:       describeBuild(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		newListCommand(), newEvalCommand(), newCheckCommand(), newFuzzCommand(), newFaultsCommand(), newReplayCommand(),
		newBenchCommand(), newHWCommand(), newReportCommand(), newGateCommand(), newCompareCommand(),
	)
	return root
}

func describeBuild() string {
	module := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		module = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", cmp.Or(version, module, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/hwprofile/nvidia"
)

type hwFlags struct {
	from, out       string
	cpus, memoryGiB int32
	asJSON          bool
}

func newHWCommand() *cobra.Command {
	var f hwFlags
	cmd := &cobra.Command{
		Use:   "hw",
		Short: "Describe this machine and measure its ceilings",
		Long: `Describe this machine's processor and GPUs, and measure one core's clock,
arithmetic, division and bandwidth. With --from, describe another machine's GPUs
from the output of "nvidia-smi -q -x", and measure nothing.

The JSON form is a profile that bench, report and replay read. It holds no host
name or serial number, and null for whatever the machine does not tell.`,
		Example: `  schedkern hw
  schedkern hw --out machine.json
  schedkern hw --from report.xml --cpus 192 --memory-gib 2048 --out node.json`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	flags.StringVar(&f.out, "out", "", "save the profile as JSON in `FILE`")
	flags.StringVar(&f.from, "from", "", "read the output of \"nvidia-smi -q -x\" from `FILE` (\"-\" is standard input)")
	flags.Int32Var(&f.cpus, "cpus", 0, "with --from: that machine has `N` logical CPUs")
	flags.Int32Var(&f.memoryGiB, "memory-gib", 0, "with --from: that machine has `N` GiB of memory")
	return cmd
}

func (f *hwFlags) run(cmd *cobra.Command, _ []string) error {
	machine, err := f.profile(cmd)
	if err != nil {
		return err
	}
	if err := save(f.out, machine.WriteJSON); err != nil {
		return err
	}
	if f.asJSON {
		return machine.WriteJSON(cmd.OutOrStdout())
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), machine)
	return err
}

func (f *hwFlags) profile(cmd *cobra.Command) (machine *hwprofile.Profile, err error) {
	given := cmd.Flags().Changed
	switch {
	case given("cpus") && f.cpus < 1, given("memory-gib") && f.memoryGiB < 1:
		return nil, errors.New("--cpus and --memory-gib must be above 0")
	case !given("from") && (given("cpus") || given("memory-gib")):
		return nil, errors.New("--cpus and --memory-gib go with --from; this machine tells its own")
	case !given("from"):
		machine = detectMachine()
		return machine, measure(cmd.Context(), machine)
	}
	if err := checkOutputs([]string{f.from}, f.out); err != nil {
		return nil, err
	}
	var report *hwprofile.Profile
	read := func(r io.Reader) (err error) {
		report, err = hwprofile.ReadSMI(f.from, r)
		return err
	}
	if err := untilInterrupted(cmd.Context(), func() error {
		if f.from == "-" {
			return read(cmd.InOrStdin())
		}
		return withFile(f.from, read)
	}); err != nil {
		return nil, err
	}
	report.CPU.Threads = hwprofile.Fact[int]{Value: int(f.cpus), Known: f.cpus > 0}
	report.Memory = hwprofile.Fact[hwprofile.Bytes]{Value: hwprofile.Bytes(f.memoryGiB) << 30, Known: f.memoryGiB > 0}
	return report, nil
}

// detectMachine describes this machine and its GPUs.
func detectMachine() *hwprofile.Profile {
	machine := hwprofile.Detect()
	nvidia.AddGPUs(machine)
	return machine
}

// measure adds this machine's ceilings to its profile.
func measure(ctx context.Context, machine *hwprofile.Profile) (err error) {
	machine.Ceilings, err = hwprofile.Measure(ctx, machine.CPU.Caches)
	return err
}

package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/hwprofile/nvidia"
)

func newHWCommand() *cobra.Command {
	var asJSON bool
	var out string
	cmd := &cobra.Command{
		Use:   "hw",
		Short: "Describe this machine and measure its ceilings",
		Long: `Describe this machine's processor and GPUs, and measure one core's clock,
arithmetic, division and bandwidth.

The JSON form is a profile that report and replay read. It holds no host name or
serial number, and null for whatever the machine does not tell.`,
		Example: `  schedkern hw
  schedkern hw --out machine.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			machine, err := profileMachine(cmd.Context())
			if err != nil {
				return err
			}
			if err := save(out, machine.WriteJSON); err != nil {
				return err
			}
			if asJSON {
				return machine.WriteJSON(cmd.OutOrStdout())
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), machine)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().StringVar(&out, "out", "", "save the profile as JSON in `FILE`")
	return cmd
}

func profileMachine(ctx context.Context) (machine *hwprofile.Profile, err error) {
	machine = hwprofile.Detect()
	nvidia.AddGPUs(machine)
	machine.Ceilings, err = hwprofile.Measure(ctx, machine.CPU.Caches)
	return machine, err
}

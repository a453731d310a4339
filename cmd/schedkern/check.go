package main

import (
	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/fuzz"
)

// Generated cases for each kernel. Our own versions have been fuzzed for much
// longer already; a user's program has not.
const (
	ownCases  = 500
	execCases = 2000
)

func newCheckCommand() *cobra.Command {
	var flags huntFlags
	cmd := &cobra.Command{
		Use:   "check [FILE...]",
		Short: "Run the recorded cases, then the laws and the reference on generated ones",
		Long: `Run the recorded cases, then the laws and the reference on generated ones.

With --exec, a program in any language is checked in place of our kernels. With
files, only their cases are run, unless --count asks for generated ones too.`,
		Example: `  schedkern check
  schedkern check --kernel 'drf.*' --exec 'python3 examples/exec/drf.py'
  schedkern check --exec './my-scheduler serve' findings/*.jsonl`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("count") && len(args) == 0 {
				if flags.Count = ownCases; flags.Exec != "" {
					flags.Count = execCases
				}
			}
			files, closeAll, err := openCaseFiles(args, cmd.InOrStdin())
			if err != nil {
				return err
			}
			defer closeAll()
			for i := range files {
				files[i].Text = interruptible(cmd.Context(), files[i].Text)
			}
			return flags.hunt(cmd, func(opts fuzz.Options) (fuzz.Report, error) {
				return fuzz.Check(cmd.Context(), opts, files...)
			})
		},
	}
	flags.register(cmd, "generate `N` cases for each kernel (default 500, or 2000 with --exec)")
	cmd.Flags().BoolVar(&flags.defects, "defects", false, "also say why each of upstream's recorded wrong answers is rejected")
	return cmd
}

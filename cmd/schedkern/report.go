package main

import (
	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/results/report"
)

func newReportCommand() *cobra.Command {
	var out, chart string
	cmd := &cobra.Command{
		Use:   "report FILE...",
		Short: "Make one self-contained HTML page of results",
		Long: `Make one self-contained HTML page of results.

A FILE is the output of "schedkern bench --out" or of any "go test -bench", a
profile from "schedkern hw", or the JSON of a gate or comparison. Benchmark files
that share benchmarks are also compared, the later against the earlier.`,
		Example: `  schedkern report bench.txt --out report.html
  schedkern report machine.json bench.txt scale.txt --out report.html --chart speedups.svg`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if err := checkOutputs(files, out, chart); err != nil {
				return err
			}
			var r *report.Report
			err := untilInterrupted(cmd.Context(), func() (err error) {
				r, err = report.ReadFiles(files...)
				return err
			})
			if err != nil {
				return err
			}
			if out == "" && chart == "" {
				return r.WriteHTML(cmd.OutOrStdout())
			}
			if err := save(chart, r.WriteChart); err != nil {
				return err
			}
			return save(out, r.WriteHTML)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write the page to `FILE`, not to standard output")
	cmd.Flags().StringVar(&chart, "chart", "", "write the chart of speed-ups to `FILE`, as SVG")
	return cmd
}

package main

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/results"
)

func newCompareCommand() *cobra.Command {
	var flags verdictFlags
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Judge two files of go test -bench output",
		Long: `Judge two files of go test -bench output, with the verdicts of the gate.

The exit status is 1 if a benchmark is slower, allocates more or is lost. It is 2
for a file that is empty or records a failure, and for fewer than 4 runs a side.
Runs from different times can mislead: prefer the gate where you can.`,
		Example: `  go test -run '^$' -bench . -benchmem -count 10 > old.txt   # then change the code
  go test -run '^$' -bench . -benchmem -count 10 > new.txt
  schedkern compare old.txt new.txt`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			var before, after *results.File
			err := untilInterrupted(cmd.Context(), func() (err error) {
				if before, err = results.ReadFile(args[0]); err == nil {
					after, err = results.ReadFile(args[1])
				}
				return err
			})
			if err != nil {
				return err
			}
			c, err := results.Compare(before, after, flags.policy)
			if err != nil {
				return err
			}
			return flags.announce(cmd.OutOrStdout(), c)
		},
	}
	flags.addTo(cmd)
	return cmd
}

// verdictFlags are the flags that compare and gate share.
type verdictFlags struct {
	policy             results.Policy
	asJSON, asMarkdown bool
}

func (v *verdictFlags) addTo(cmd *cobra.Command) {
	v.policy.Threshold = results.DefaultThreshold
	f := cmd.Flags()
	f.Var((*percent)(&v.policy.Threshold), "threshold", "the smallest change of a time or a metric that counts")
	f.BoolVar(&v.policy.Strict, "strict", false, "exit with status 2 if a verdict is inconclusive")
	f.BoolVar(&v.policy.AllowLost, "allow-lost", false, "let a benchmark pass that only the old side has")
	f.Var((*metrics)(&v.policy.Metrics), "metric", "judge a benchmark's own metric, as in pods/s=higher, moves=lower,exact or hits=ignore; may be repeated")
	f.BoolVar(&v.asJSON, "json", false, "print JSON")
	f.BoolVar(&v.asMarkdown, "markdown", false, "print Markdown, for a pull request")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
}

// announce prints a comparison, and returns its outcome as the command's error.
func (v *verdictFlags) announce(w io.Writer, c *results.Comparison) error {
	write := c.WriteText
	if v.asJSON {
		write = c.WriteJSON
	} else if v.asMarkdown {
		write = c.WriteMarkdown
	}
	if err := write(w); err != nil {
		return err
	}
	switch outcome := c.Outcome(); {
	case outcome == results.Regression:
		return errFound
	case outcome == results.Undecided && c.Incomplete:
		return errors.New("too few runs for a verdict, or something was not compared")
	case outcome == results.Undecided:
		return errors.New("a verdict is inconclusive, and --strict is set")
	}
	return nil
}

// metrics is a flag that gathers the entries of [results.Policy.Metrics].
type metrics string

func (m *metrics) Type() string   { return "UNIT=BETTER" }
func (m *metrics) String() string { return string(*m) }

func (m *metrics) Set(text string) error {
	*m = metrics(strings.TrimSpace(string(*m) + " " + text))
	return nil
}

// A percent is a flag that is written "3%" and holds 0.03.
type percent float64

func (p *percent) Type() string   { return "PERCENT" }
func (p *percent) String() string { return fmt.Sprintf("%.4g%%", 100*float64(*p)) }

func (p *percent) Set(text string) error {
	number, hasSign := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(value > 0) {
		return errors.New("want a percentage above zero, such as 5%")
	}
	if !hasSign && value < 1 {
		return fmt.Errorf("write %g%% or %.4g%%, whichever you mean", value, 100*value)
	}
	*p = percent(value / 100)
	return nil
}

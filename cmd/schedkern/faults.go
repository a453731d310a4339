package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/schedkern/schedkern/internal/family/catalog"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/faults"
)

type faultTable struct {
	Version   int        `json:"version"`
	Seeds     int        `json:"seeds"`
	TwinSeeds int        `json:"twin_seeds"`
	Faults    []faultRow `json:"faults"`
}

type faultRow struct {
	Name        string      `json:"name"`
	Origin      string      `json:"origin"`
	Mistake     string      `json:"mistake"`
	Laws        []props.Law `json:"laws"`
	Caught      int         `json:"caught"`
	Cases       int         `json:"cases"`
	Size        int         `json:"size"`
	Input       string      `json:"input"`
	FalseAlarms int         `json:"false_alarms"`

	ok bool
}

func newFaultsCommand() *cobra.Command {
	table := faultTable{Version: 1}
	var pattern string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "faults",
		Short: "Measure how well the law suites catch bugs that real schedulers had",
		Long: `Run rebuilt bugs of real schedulers, and their mended twins, through the law
suites of package props. For each, print the law that catches it and, for the
worst seed, the cases needed and the size of the shrunk input: its list items
and its numbers that are not zero.

The exit status is 1 if a seed misses a bug or fails a twin.`,
		Example: `  schedkern faults
  schedkern faults --twin-seeds 1000
  schedkern faults --fault 'nan-*' --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			chosen, err := chooseFaults(pattern)
			if err != nil {
				return err
			}
			if err := table.measure(cmd.Context(), chosen, newProgressBar(cmd.ErrOrStderr(), "faults")); err != nil {
				return err
			}
			if asJSON {
				err = writeJSON(cmd.OutOrStdout(), table)
			} else {
				err = table.print(cmd.OutOrStdout())
			}
			if err == nil && slices.ContainsFunc(table.Faults, func(row faultRow) bool { return !row.ok }) {
				return errFound
			}
			return err
		},
	}
	cmd.Flags().StringVar(&pattern, "fault", "*", "only the faults that match this `GLOB`, or any of several with commas between")
	cmd.Flags().IntVar(&table.Seeds, "seeds", 20, "run each bug on `N` seeds")
	cmd.Flags().IntVar(&table.TwinSeeds, "twin-seeds", 5, "run each mended twin on `N` seeds")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with the shrunk inputs")
	return cmd
}

func chooseFaults(pattern string) ([]faults.Fault, error) {
	p, err := catalog.ParsePattern(pattern)
	if err != nil {
		return nil, err
	}
	chosen := slices.DeleteFunc(faults.All(), func(f faults.Fault) bool { return !p.Match(f.Name, "") })
	if glob, ok := p.Unused(); ok {
		return nil, fmt.Errorf("no fault matches %q", glob)
	}
	return chosen, nil
}

func (t *faultTable) measure(ctx context.Context, chosen []faults.Fault, bar *progressBar) error {
	if t.Seeds < 0 || t.TwinSeeds < 0 || (t.Seeds == 0 && t.TwinSeeds == 0) {
		return errors.New("--seeds and --twin-seeds must not be negative, or both 0")
	}
	defer bar.clear()
	t.Faults = make([]faultRow, len(chosen))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var done atomic.Int64
	for i, f := range chosen {
		group.Go(func() error {
			m, err := f.Measure(ctx, t.Seeds, t.TwinSeeds)
			t.Faults[i] = faultRow{f.Name, f.Origin, f.Mistake, f.Laws, m.Caught, m.Cases, m.Size, m.Input, m.FalseAlarms, m.OK()}
			bar.update(int(done.Add(1)), len(chosen))
			return err
		})
	}
	return group.Wait()
}

func (t *faultTable) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "fault\tlaw\tcaught\tcases needed\tsize\ttwin passed")
	for _, row := range t.Faults {
		fmt.Fprintf(table, "%s\t%s\t%d/%d\t%d\t%d\t%d/%d\n", row.Name, strings.Trim(fmt.Sprint(row.Laws), "[]"),
			row.Caught, t.Seeds, row.Cases, row.Size, t.TwinSeeds-row.FalseAlarms, t.TwinSeeds)
	}
	return table.Flush()
}

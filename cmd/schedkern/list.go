package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/catalog"
)

type listing struct {
	Version    int              `json:"version"`
	Kernels    []listedKernel   `json:"kernels"`
	CommonLaws []family.LawInfo `json:"common_laws"`
	Workloads  []listedWorkload `json:"workloads"`
}

type listedKernel struct {
	Name    string           `json:"name"`
	Summary string           `json:"summary"`
	Paths   []string         `json:"paths"`
	Laws    []family.LawInfo `json:"laws"`
}

type listedWorkload struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
}

func newListCommand() *cobra.Command {
	var pattern string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the kernels, their laws, the paths that this CPU runs, and the workloads",
		Example: `  schedkern list
  schedkern list --kernel drf.victims`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			l, err := newListing(pattern)
			if err != nil {
				return err
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), l)
			}
			return l.print(cmd.OutOrStdout())
		},
	}
	addKernelFlag(cmd, &pattern)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func addKernelFlag(cmd *cobra.Command, pattern *string) {
	cmd.Flags().StringVar(pattern, "kernel", "", "only the kernels that match this `GLOB`, or any of several with commas between")
}

func newListing(pattern string) (listing, error) {
	kernels, err := catalog.Kernels(pattern)
	if err != nil {
		return listing{}, err
	}
	l := listing{Version: 1, CommonLaws: family.CommonLaws}
	shown := map[string]bool{}
	for _, k := range kernels {
		info := k.Info()
		paths := []string{"portable"}
		if info.Vector {
			paths = nil
			for _, impl := range family.FastImpls(true)[1:] {
				paths = append(paths, impl.Name)
			}
		}
		l.Kernels = append(l.Kernels, listedKernel{info.Name, info.Summary, paths, info.Laws})
		shown[info.Family()] = true
	}
	for _, family := range catalog.Families() {
		for _, w := range family.Workloads {
			if shown[family.Name] {
				l.Workloads = append(l.Workloads, listedWorkload{w.Name, w.Summary})
			}
		}
	}
	return l, nil
}

func (l listing) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	printLaws := func(laws []family.LawInfo) {
		for _, law := range laws {
			fmt.Fprintf(table, "    %s\t%s\n", law.Name, law.Says)
		}
		fmt.Fprintln(table)
	}
	for _, k := range l.Kernels {
		fmt.Fprintf(table, "%s: %s [%s]\n", k.Name, k.Summary, strings.Join(k.Paths, ", "))
		printLaws(k.Laws)
	}
	fmt.Fprintln(table, "Every kernel")
	printLaws(l.CommonLaws)
	fmt.Fprintln(table, "Workloads")
	for _, workload := range l.Workloads {
		fmt.Fprintf(table, "    %s\t%s\n", workload.Name, workload.Summary)
	}
	return table.Flush()
}

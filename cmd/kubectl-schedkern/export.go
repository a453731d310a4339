package main

import (
	"errors"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/export"
	"github.com/schedkern/schedkern/internal/files/atomicfile"
)

func newExportCommand(o *options) *cobra.Command {
	var dir string
	var keepNames bool
	cmd := &cobra.Command{
		Use:   "export --out DIR",
		Short: "Write the cluster as input for schedkern bench, check and replay",
		Args:  cobra.NoArgs,
		RunE: o.answering(func(_ *cobra.Command, c *cluster.Cluster) (answer, error) {
			if dir == "" {
				return nil, errors.New("--out: want a folder")
			}
			c.Expect(cluster.Pods, cluster.Budgets)
			files, err := export.Files(c, keepNames)
			if err != nil {
				return nil, err
			}
			return writeExport(dir, files)
		}),
	}
	cmd.Flags().StringVar(&dir, "out", "", "The `folder` for cases.jsonl, nodes.csv and pods.csv")
	cmd.Flags().BoolVar(&keepNames, "keep-names", false, "Keep the names of nodes, pods, jobs, namespaces, GPU models and resources")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

type exportAnswer struct {
	header
	Files []exported `json:"files"`
}

type exported struct {
	Path  string `json:"path"`
	Holds string `json:"holds"`
}

// writeExport writes no file unless it can write all.
func writeExport(dir string, files []*export.File) (*exportAnswer, error) {
	for _, f := range files {
		if err := atomicfile.Check(filepath.Join(dir, f.Name)); err != nil {
			return nil, err
		}
	}
	a := new(exportAnswer)
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		if err := atomicfile.Write(path, f.Data.Bytes()); err != nil {
			return nil, err
		}
		a.Files = append(a.Files, exported{path, f.Holds})
	}
	return a, nil
}

func (a *exportAnswer) print(w io.Writer) error {
	p := newPrinter(w)
	p.row("FILE", "HOLDS")
	for _, f := range a.Files {
		p.row(f.Path, f.Holds)
	}
	return p.Flush()
}

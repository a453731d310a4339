package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
)

// options are the flags that all commands have.
type options struct {
	config *genericclioptions.ConfigFlags
	files  *genericclioptions.FileNameFlags
	output string
}

func newOptions(flags *pflag.FlagSet) *options {
	o := &options{
		config: genericclioptions.NewConfigFlags(false),
		files: &genericclioptions.FileNameFlags{
			Usage:     "Read the cluster from this JSON or YAML file or folder, or from standard input with -, and not from a server",
			Filenames: new([]string), Recursive: new(bool),
		},
	}
	o.config.CacheDir = nil // nothing is cached
	o.config.AddFlags(flags)
	o.files.AddFlags(flags)
	flags.StringVarP(&o.output, "output", "o", "table", "Output format: table or json")
	return o
}

func (o *options) read(cmd *cobra.Command) (*cluster.Cluster, error) {
	if files := o.files.ToOptions(); len(files.Filenames) > 0 {
		return cluster.ReadFiles(files, cmd.InOrStdin())
	}
	config, err := o.config.ToRESTConfig()
	if err != nil {
		return nil, err
	}
	// With nothing configured, client-go would try whatever listens on localhost:8080.
	if raw, _ := o.config.ToRawKubeConfigLoader().RawConfig(); config.Host == clientcmd.ClusterDefaults.Server &&
		raw.CurrentContext+*o.config.Context+*o.config.ClusterName+*o.config.APIServer == "" {
		return nil, errors.New("kubectl has no current context; set one, or give the cluster as a file with -f")
	}
	return cluster.ReadServer(cmd.Context(), config)
}

// An answer is printed as a table, or marshalled to JSON.
type answer interface {
	setWarnings([]string)
	print(io.Writer) error
}

// A header begins each answer's JSON.
type header struct {
	Version  int      `json:"version"`
	Warnings []string `json:"warnings"`
}

func (h *header) setWarnings(warnings []string) { *h = header{1, append([]string{}, warnings...)} }

// answering returns the body of a command that asks something of the cluster.
func (o *options) answering(ask func(*cobra.Command, *cluster.Cluster) (answer, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		if o.output != "table" && o.output != "json" {
			return fmt.Errorf("-o %s: want table or json", o.output)
		}
		c, err := o.read(cmd)
		if err != nil {
			return err
		}
		a, err := ask(cmd, c)
		for _, warning := range c.Warnings {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning:", printable(warning))
		}
		if err != nil {
			return err
		}
		if o.output == "table" {
			return a.print(cmd.OutOrStdout())
		}
		a.setWarnings(c.Warnings)
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetIndent("", "  ")
		return encoder.Encode(a)
	}
}

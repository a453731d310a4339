package main

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/catalog"
	"github.com/schedkern/schedkern/kernels"
)

func newEvalCommand() *cobra.Command {
	var implName string
	cmd := &cobra.Command{
		Use:   "eval [FILE]",
		Short: "Answer the cases in a file or on standard input",
		Long: `Answer the cases in a file or on standard input, one line for each, in order.

Each answer is written at once, so eval is also the model for a program given to
--exec. A refusal is an answer. A line that is not a case ends the run.`,
		Example: `  echo '{"kernel":"drf.share","id":"a","in":{"total":{"cpu":8},"allocated":{"cpu":2}}}' | schedkern eval
  schedkern eval --impl reference cases.jsonl`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			impl, err := family.ParseImpl(implName)
			if err != nil {
				return err
			}
			if len(args) == 0 {
				args = []string{"-"}
			}
			files, closeAll, err := openCaseFiles(args, cmd.InOrStdin())
			if err != nil {
				return err
			}
			defer closeAll()
			return untilInterrupted(cmd.Context(), func() error {
				return evalCases(impl, casesOf(files), cmd.OutOrStdout(), cmd.ErrOrStderr())
			})
		},
	}
	cmd.Flags().StringVar(&implName, "impl", family.Fast.Name, "the `IMPL` that answers: reference, fast, portable, avx2 or avx512")
	return cmd
}

func evalCases(impl family.Impl, lines iter.Seq2[corpora.Line, error], stdout, stderr io.Writer) error {
	for line, err := range lines {
		if err != nil {
			return err
		}
		_, in, err := catalog.Parse(line)
		if err != nil {
			return err
		}
		out, err := in.Eval(impl)
		if out == nil {
			return line.Wrap(err)
		}
		// The answer has only the kind; which limit or which value goes here.
		if errors.Is(err, kernels.ErrTooLarge) || errors.Is(err, kernels.ErrOutOfRange) {
			fmt.Fprintln(stderr, line.Wrap(err))
		}
		if err := corpora.Write(stdout, corpora.Case{Kernel: line.Kernel, ID: line.ID, Out: out}); err != nil {
			return err
		}
	}
	return nil
}

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/fuzz"
)

// huntFlags are the flags that check and fuzz share.
type huntFlags struct {
	fuzz.Options
	asJSON  bool
	defects bool
}

func (h *huntFlags) register(cmd *cobra.Command, countUsage string) {
	addKernelFlag(cmd, &h.Kernels)
	flags := cmd.Flags()
	flags.StringVar(&h.Exec, "exec", "", "test the shell command `CMD`, which answers case lines as eval does")
	flags.DurationVar(&h.Timeout, "timeout", fuzz.DefaultTimeout, "how long CMD may take over one reply")
	flags.Uint64Var(&h.Seed, "seed", 1, "the seed `N` of the generated cases")
	flags.IntVar(&h.Count, "count", 0, countUsage)
	flags.IntVar(&h.Workers, "workers", 0, "use `N` workers, each with its own CMD (default one for each core)")
	flags.BoolVar(&h.AllowDeclines, "allow-declines", false, "pass even if CMD declines most cases of a kernel that it supports")
	flags.BoolVar(&h.asJSON, "json", false, "print JSON")
}

// hunt runs a check or a campaign, prints its report, and picks the exit status.
func (h *huntFlags) hunt(cmd *cobra.Command, run func(fuzz.Options) (fuzz.Report, error)) error {
	if cmd.Flags().Changed("exec") && strings.TrimSpace(h.Exec) == "" {
		// An unset shell variable must not have our own kernels pass in the program's name.
		return errors.New("--exec is empty")
	}
	collectLessOften()
	bar := newProgressBar(cmd.ErrOrStderr(), cmd.Name())
	h.Progress = bar.update
	report, err := run(h.Options)
	bar.clear()
	if report.Kernels == nil {
		return err
	}
	if errors.Is(err, fuzz.ErrMostlyDeclined) {
		err = fmt.Errorf("%w; if that is meant, pass --allow-declines", err)
	}
	if h.asJSON {
		err = errors.Join(err, writeJSON(cmd.OutOrStdout(), struct {
			Version  int  `json:"version"`
			Complete bool `json:"complete"`
			fuzz.Report
		}{1, err == nil, report}))
	} else {
		text := bufio.NewWriter(cmd.OutOrStdout())
		h.print(text, report, err == nil)
		err = errors.Join(err, text.Flush())
	}
	if len(report.Findings) > 0 && (err == nil || errors.Is(err, context.Canceled)) {
		return errFound
	}
	return err
}

func (h *huntFlags) print(w io.Writer, report fuzz.Report, complete bool) {
	if h.defects {
		for _, f := range report.Defects {
			fmt.Fprintf(w, "%s\n\n", f)
		}
	}
	total, declined := printTallies(w, report.Kernels)
	for _, f := range report.Findings {
		fmt.Fprintf(w, "\n%s\n  from:   %s\n  replay: %s\n", f, origin(f, report.Seed), h.replayCommand(f))
	}
	if total.Recorded+total.Generated == 0 {
		return
	}
	fmt.Fprintln(w)
	if len(declined) > 0 && h.Exec != "" {
		fmt.Fprintf(w, "The program declined %s.\n", strings.Join(declined, ", "))
	} else if len(declined) > 0 {
		fmt.Fprintf(w, "The reference ran out of steps on every case of %s.\n", strings.Join(declined, ", "))
	}
	h.printUnanswered(w, total)
	printDefectCount(w, report.Defects)
	verdict := "ok"
	if total.Failed > 0 {
		verdict = fmt.Sprintf("FAIL: %d failed", total.Failed)
	} else if !complete {
		verdict = "unfinished"
	}
	fmt.Fprintf(w, "%s (%d recorded and %d generated cases, seed %d)%s\n", verdict, total.Recorded, total.Generated, report.Seed, h.caveat(total))
}

func (h *huntFlags) printUnanswered(w io.Writer, total fuzz.Tally) {
	if total.Unanswered == 0 {
		return
	}
	judged := "schedkern's own fast versions were"
	if h.Exec != "" {
		judged = "the program was"
	}
	fmt.Fprintf(w, "There is no \"out\" in %d of the %d recorded cases. On those, %s held to the reference and the laws.\n",
		total.Unanswered, total.Recorded, judged)
}

// caveat keeps the last line from claiming more than was checked.
func (h *huntFlags) caveat(total fuzz.Tally) string {
	switch {
	case h.Exec == "" && total.Unanswered > 0 && total.Unanswered == total.Recorded:
		return `, but no answer of yours was checked: put each under "out", or give your program with --exec`
	case total.Declined > 0:
		return fmt.Sprintf(", but %d of %d cases were declined and not checked", total.Declined, total.Declined+total.Recorded+total.Generated)
	}
	return ""
}

// printTallies prints the kernels that had cases, and returns their sum and the declined ones.
func printTallies(w io.Writer, tallies []fuzz.Tally) (total fuzz.Tally, declined []string) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, t := range tallies {
		total.Declined += t.Declined
		if t.Recorded+t.Generated == 0 {
			if t.Declined > 0 {
				declined = append(declined, t.Kernel)
			}
			continue
		}
		if total.Recorded+total.Generated == 0 {
			fmt.Fprintln(table, "kernel\trecorded\tgenerated\tresult")
		}
		result := "ok"
		if t.Failed > 0 {
			result = fmt.Sprintf("%d FAILED", t.Failed)
		} else if t.Declined > t.Recorded+t.Generated {
			result = "few checked"
		}
		if t.Declined > 0 {
			result += fmt.Sprintf(", %d more declined", t.Declined)
		}
		fmt.Fprintf(table, "%s\t%8d\t%9d\t%s\n", t.Kernel, t.Recorded, t.Generated, result)
		total.Recorded += t.Recorded
		total.Generated += t.Generated
		total.Failed += t.Failed
		total.Unanswered += t.Unanswered
	}
	_ = table.Flush()
	return total, declined
}

func printDefectCount(w io.Writer, defects []fuzz.Finding) {
	byLaw := 0
	for _, f := range defects {
		if f.ByLaw() {
			byLaw++
		}
	}
	if len(defects) > 0 {
		fmt.Fprintf(w, "Rejected %d wrong answers recorded from upstream, %d of them by a law alone (--defects says why).\n", len(defects), byLaw)
	}
}

func origin(f fuzz.Finding, seed uint64) string {
	switch {
	case f.Number != nil:
		return fmt.Sprintf("generated case %d of seed %d, shrunk", *f.Number, seed)
	case f.File != "":
		return fmt.Sprintf("%s:%d", f.File, f.Line)
	}
	return "the built-in recorded cases"
}

func (h *huntFlags) replayCommand(f fuzz.Finding) string {
	command := "schedkern check --kernel " + f.Kernel
	if h.Exec != "" {
		command += " --exec " + shellQuote(h.Exec)
	}
	switch {
	case f.File == "stdin":
		return command + " -"
	case strings.HasPrefix(f.File, "-"):
		return command + " -- " + shellQuote(f.File)
	case f.File != "":
		return command + " " + shellQuote(f.File)
	case f.Number != nil:
		return fmt.Sprintf("%s --seed %d --count %d", command, h.Seed, *f.Number+1)
	}
	return command + " --count 0"
}

var plainWord = regexp.MustCompile(`^[\w./:,+=@-]+$`)

func shellQuote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

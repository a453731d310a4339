package fuzz

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/catalog"
)

// A File is a named stream of case lines.
type File struct {
	Name string
	Text io.Reader
}

// Check runs the recorded cases and then Count generated ones of each kernel,
// and shrinks the first generated one that fails. The files, if there are any,
// take the place of the built-in recorded cases.
//
// Findings are not errors. With an error, the report holds what was finished.
func Check(ctx context.Context, opts Options, files ...File) (Report, error) {
	kernels, err := catalog.Kernels(opts.Kernels)
	if err = errors.Join(err, opts.validate()); err != nil {
		return Report{}, err
	}
	report := newReport(opts.Seed, kernels)
	checks := make([]*kernelCheck, len(kernels))
	for i, k := range kernels {
		checks[i] = &kernelCheck{kernel: k, Tally: &report.Kernels[i]}
	}
	if len(files) > 0 {
		err = opts.spread(ctx, func(yield func(func(*worker) error) bool) {
			yield(func(w *worker) error { return checkFiles(w, checks, files) })
		})
	}
	if err == nil {
		err = checkKernels(ctx, opts, checks, len(files) == 0)
	}
	for _, c := range checks {
		report.Findings = append(report.Findings, c.findings...)
		report.Defects = append(report.Defects, c.defects...)
	}
	if err == nil {
		err = report.checkedEnough(opts, "there was no case of the chosen kernels")
	}
	return *report, err
}

func checkKernels(ctx context.Context, opts Options, checks []*kernelCheck, builtin bool) error {
	var done atomic.Int64
	return opts.spread(ctx, func(yield func(func(*worker) error) bool) {
		for _, c := range checks {
			task := func(w *worker) error {
				defer func() { opts.progress(int(done.Add(1)), len(checks)) }()
				if builtin {
					if err := c.builtin(w); err != nil {
						return err
					}
				}
				return c.generated(w)
			}
			if !yield(task) {
				return
			}
		}
	})
}

func checkFiles(w *worker, checks []*kernelCheck, files []File) error {
	for _, file := range files {
		if err := checkLines(w, checks, corpora.Read(file.Name, file.Text), false); err != nil {
			return err
		}
	}
	return nil
}

// checkLines passes over the cases of kernels that were not chosen.
func checkLines(w *worker, checks []*kernelCheck, lines iter.Seq2[corpora.Line, error], builtin bool) error {
	for line, err := range lines {
		if err = errors.Join(err, w.ctx.Err()); err != nil {
			return err
		}
		i := slices.IndexFunc(checks, func(c *kernelCheck) bool { return c.Kernel == line.Kernel })
		if i < 0 && builtin {
			continue
		}
		_, in, err := catalog.Parse(line)
		if err == nil && i >= 0 {
			err = checks[i].recorded(w, line, in, builtin)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A kernelCheck gathers the results for one kernel.
type kernelCheck struct {
	*Tally
	kernel   family.Kernel
	findings []Finding
	defects  []Finding
}

func (c *kernelCheck) builtin(w *worker) error {
	family, only := c.kernel.Info().Family(), []*kernelCheck{c}
	err := checkLines(w, only, corpora.Vectors(family), true)
	// Our own past findings may lie outside the definition, where no other program is asked.
	if err == nil && w.Exec == "" {
		err = checkLines(w, only, corpora.Findings(family), true)
	}
	return err
}

func (c *kernelCheck) recorded(w *worker, line corpora.Line, in family.Input, builtin bool) error {
	const answersAtOnce = 4 // the reference's, the one on trial, and those that a law asks for
	for _, text := range append([]json.RawMessage{line.In}, line.Answers()...) {
		if err := family.CheckMemory(text, answersAtOnce); err != nil {
			return line.Wrap(err)
		}
	}
	if err := misplacedAnswer(line.Case, in); err != nil {
		return line.Wrap(err)
	}
	impls := w.impls(c.kernel)
	if w.Exec == "" && len(line.Answers()) > 0 { // without one, it is the judge
		impls = append(impls, family.Reference)
	}
	err := in.Judge(family.Judging{Impls: impls, Recorded: line.Answers()})
	var finding *family.Finding
	failed := errors.As(err, &finding)
	switch {
	case errors.Is(err, family.ErrDeclined):
		c.Declined++
		return nil
	case err != nil && !failed:
		return line.Wrap(err)
	}
	c.Recorded++
	if len(line.Answers()) == 0 {
		c.Unanswered++
	}
	if failed {
		// The file may be what is wrong, as when it holds another program's answers.
		if finding.Law == family.LawAgrees && line.Out != nil {
			errors.As(family.JudgeAnswer(c.kernel, in, "the recorded answer", line.Out, nil), &finding)
		}
		c.Failed++
		c.keep(recordedFinding(finding, line, builtin), builtin)
	}
	if line.Defect != nil && w.Exec == "" {
		verdict := family.JudgeAnswer(c.kernel, in, "upstream: "+line.Defect.Name, line.Defect.Out, line.Answers())
		if errors.As(verdict, &finding) {
			c.defects = append(c.defects, recordedFinding(finding, line, builtin))
		}
	}
	return nil
}

func recordedFinding(f *family.Finding, line corpora.Line, builtin bool) Finding {
	finding := newFinding(f)
	finding.ID = line.ID
	if !builtin {
		finding.File, finding.Line = line.File, line.Number
	}
	return finding
}

// keep adds a finding. One slip fails many built-in cases, so of those it keeps
// the shortest for each law.
func (c *kernelCheck) keep(f Finding, builtin bool) {
	i := slices.IndexFunc(c.findings, func(old Finding) bool { return builtin && old.Law == f.Law })
	if i < 0 {
		c.findings = append(c.findings, f)
	} else if len(f.In) < len(c.findings[i].In) {
		c.findings[i] = f
	}
}

func (c *kernelCheck) generated(w *worker) error {
	if c.Declined > 0 && c.Recorded == 0 {
		return nil
	}
	result := w.search(c.kernel).First(w.ctx, w.Seed, w.Count)
	c.add(result)
	for _, failure := range result.Failures {
		c.findings = slices.Insert(c.findings, 0, generatedFinding(failure))
	}
	return result.Err
}

// Package familytest holds a family to everything that its catalog entry promises.
//
// Each family runs it from its own kernel package, so that coverage and mutation
// tools credit that package.
package familytest

import (
	"cmp"
	"errors"
	"flag"
	"iter"
	"testing"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/props/draw"
)

var (
	seed  = flag.Uint64("seed", 1, "seed of the generated cases")
	cases = flag.Int("cases", 500, "generated cases for each kernel")
)

// Run tests a family, in the subtests recorded, generated, laws and workloads.
func Run(t *testing.T, f family.Family) {
	eachKernel := func(test func(*testing.T, family.Family, family.Kernel)) func(*testing.T) {
		return func(t *testing.T) {
			for _, k := range f.Kernels {
				t.Run(k.Info().Name, func(t *testing.T) { test(t, f, k) })
			}
		}
	}
	t.Run("recorded", func(t *testing.T) {
		recorded(t, f, corpora.Vectors(f.Name))
		recorded(t, f, corpora.Findings(f.Name))
	})
	t.Run("generated", eachKernel(generated))
	t.Run("laws", eachKernel(lawsCanFail))
	t.Run("workloads", func(t *testing.T) { workloads(t, f) })
}

func recorded(t *testing.T, f family.Family, lines iter.Seq2[corpora.Line, error]) {
	for line, err := range lines {
		if err != nil {
			t.Fatal(err)
		}
		k := kernelNamed(f, line.Kernel)
		if k == nil {
			t.Fatal(line.Wrap(errors.New("the family has no kernel " + line.Kernel)))
		}
		if err := recordedCase(k, line.Case); err != nil {
			t.Errorf("%s: %v", line.ID, line.Wrap(err))
		}
	}
}

func recordedCase(k family.Kernel, c corpora.Case) error {
	in, err := k.Parse(c.In)
	if err != nil {
		return err
	}
	if c.Defect != nil {
		verdict := family.JudgeAnswer(k, in, "upstream", c.Defect.Out, c.Answers())
		if !errors.As(verdict, new(*family.Finding)) {
			return errors.New("upstream's wrong answer passes")
		}
	}
	for _, out := range c.AnyOf {
		// With nothing recorded, as for a generated case, only Permits can pass it.
		if err := family.JudgeAnswer(k, in, "upstream", out, nil); err != nil {
			return err
		}
	}
	return cmp.Or(
		in.Judge(family.Judging{Impls: []family.Impl{family.Reference}, Recorded: c.Answers()}),
		in.Judge(family.Judging{Impls: family.FastImpls(k.Info().Vector), Recorded: c.Answers()}),
	)
}

func generated(t *testing.T, f family.Family, k family.Kernel) {
	run := func(j family.Judging) engine.Result {
		result := family.Search{Kernel: k, Judging: j}.First(t.Context(), *seed, *cases)
		for _, failure := range result.Failures {
			t.Fatalf("%v\n  replay: go test -run '%s' -seed %d -cases %d", failure.Err, t.Name(), *seed, failure.Number+1)
		}
		if result.Err != nil {
			t.Fatal(result.Err)
		}
		return result
	}
	exercised := run(family.Judging{Impls: family.FastImpls(k.Info().Vector)}).Exercised
	run(family.Judging{Impls: []family.Impl{overTheWire(f, nil)}, NoLaws: true})
	for _, law := range k.Info().Laws {
		if exercised[law.Name] < *cases/50 {
			t.Errorf("only %d of %d cases exercise %s", exercised[law.Name], *cases, law.Name)
		}
	}
	t.Log("cases that exercised each law:", exercised)
}

// lawsCanFail shows that no law is a check that cannot fail: each must object to
// an implementation that damages some of its answers.
func lawsCanFail(t *testing.T, f family.Family, k family.Kernel) {
	for _, law := range k.Info().Laws {
		broken := false
		for c := range (engine.Cases{Seed: *seed, Name: law.Name, Count: 5000}).All() {
			if in := k.Draw(c.Source()); in.Defined() {
				err := in.Judge(family.Judging{Impls: []family.Impl{overTheWire(f, c.Source())}, OnlyLaw: law.Name})
				if finding := (*family.Finding)(nil); errors.As(err, &finding) && finding.Law == law {
					broken = true
					break
				}
			}
		}
		if !broken {
			t.Errorf("no damaged answer breaks %s", law.Name)
		}
	}
}

// overTheWire is the fast version behind the line protocol, which shows that
// inputs and answers survive being written and read. Given a source of noise, it
// damages half of its answers.
func overTheWire(f family.Family, noise *draw.Source) family.Impl {
	return family.Foreign("fast, through JSON", func(kernel string, data []byte) ([]byte, error) {
		in, err := kernelNamed(f, kernel).Parse(data)
		if err != nil {
			return nil, err
		}
		out, err := in.Eval(family.Fast)
		if out == nil {
			return nil, err
		}
		if noise != nil && noise.Bool() {
			out = in.DamagedOut(noise, out)
		}
		return out, nil
	})
}

func kernelNamed(f family.Family, name string) family.Kernel {
	for _, k := range f.Kernels {
		if k.Info().Name == name {
			return k
		}
	}
	return nil
}

// workloads checks every operation that is timed, and each curve at a small size.
func workloads(t *testing.T, f family.Family) {
	for _, w := range f.Workloads {
		t.Run(w.Name, func(t *testing.T) { operation(t, w) })
	}
	for _, c := range f.Curves {
		t.Run(c.Name, func(t *testing.T) {
			operation(t, family.Workload{Setup: c.At(10)})
			operation(t, family.Workload{Setup: c.At(300)})
		})
	}
}

func operation(t *testing.T, w family.Workload) {
	for _, impl := range w.Impls() {
		op, err := w.Setup(impl)
		if err == nil {
			err = op.Check()
		}
		if err != nil {
			t.Fatalf("%s: %v", impl.Name, err)
		}
		if impl.Name != family.Reference.Name && Allocates(op) {
			t.Errorf("%s allocates", impl.Name)
		}
	}
}

// Allocates reports whether an operation allocates once its scratch has grown.
func Allocates(op family.Op) bool {
	// AllocsPerRun rounds down, so each of its runs is several operations.
	return testing.AllocsPerRun(2, func() {
		for range 4 {
			_ = op.Run()
		}
	}) > 0
}

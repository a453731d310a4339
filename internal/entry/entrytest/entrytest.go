// Package entrytest holds a family to everything that its catalog entry promises.
//
// Each family runs it from its own kernel package, so that coverage and mutation
// tools credit that package.
package entrytest

import (
	"cmp"
	"errors"
	"flag"
	"iter"
	"testing"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/entry"
	"github.com/schedkern/schedkern/internal/search"
	"github.com/schedkern/schedkern/internal/stream"
	"github.com/schedkern/schedkern/props/draw"
)

var (
	seed  = flag.Uint64("seed", 1, "seed of the generated cases")
	cases = flag.Int("cases", 500, "generated cases for each kernel")
)

// Run tests a family, in the subtests recorded, generated, laws and workloads.
func Run(t *testing.T, family entry.Family) {
	eachKernel := func(test func(*testing.T, entry.Family, entry.Kernel)) func(*testing.T) {
		return func(t *testing.T) {
			for _, k := range family.Kernels {
				t.Run(k.Info().Name, func(t *testing.T) { test(t, family, k) })
			}
		}
	}
	t.Run("recorded", func(t *testing.T) {
		recorded(t, family, corpora.Vectors(family.Name))
		recorded(t, family, corpora.Findings(family.Name))
	})
	t.Run("generated", eachKernel(generated))
	t.Run("laws", eachKernel(lawsCanFail))
	t.Run("workloads", func(t *testing.T) { workloads(t, family) })
}

func recorded(t *testing.T, family entry.Family, lines iter.Seq2[corpora.Line, error]) {
	for line, err := range lines {
		if err != nil {
			t.Fatal(err)
		}
		k := kernelNamed(family, line.Kernel)
		if k == nil {
			t.Fatal(line.Wrap(errors.New("the family has no kernel " + line.Kernel)))
		}
		if err := recordedCase(k, line.Case); err != nil {
			t.Errorf("%s: %v", line.ID, line.Wrap(err))
		}
	}
}

func recordedCase(k entry.Kernel, c corpora.Case) error {
	in, err := k.Parse(c.In)
	if err != nil {
		return err
	}
	if c.Defect != nil {
		verdict := entry.JudgeAnswer(k, in, "upstream", c.Defect.Out, c.Answers())
		if _, rejected := errors.AsType[*entry.Finding](verdict); !rejected {
			return errors.New("upstream's wrong answer passes")
		}
	}
	for _, out := range c.AnyOf {
		// With nothing recorded, as for a generated case, only Permits can pass it.
		if err := entry.JudgeAnswer(k, in, "upstream", out, nil); err != nil {
			return err
		}
	}
	return cmp.Or(
		in.Judge(entry.Judging{Impls: []entry.Impl{entry.Reference}, Recorded: c.Answers()}),
		in.Judge(entry.Judging{Impls: entry.FastImpls(k.Info().Vector), Recorded: c.Answers()}),
	)
}

func generated(t *testing.T, family entry.Family, k entry.Kernel) {
	exercised := map[string]int{}
	for _, j := range []entry.Judging{
		{Impls: entry.FastImpls(k.Info().Vector), Exercised: exercised},
		{Impls: []entry.Impl{overTheWire(family, nil)}, NoLaws: true},
	} {
		catch, err := entry.Hunt(t.Context(), k, search.Cases{Seed: *seed, Count: *cases}, j)
		if err != nil {
			t.Fatal(err)
		}
		if catch.Finding != nil {
			t.Fatalf("%v\n  replay: go test -run '%s' -seed %d -cases %d", catch.Finding, t.Name(), *seed, catch.Case+1)
		}
	}
	for _, law := range k.Info().Laws {
		if exercised[law.Name] < *cases/50 {
			t.Errorf("only %d of %d cases exercise %s", exercised[law.Name], *cases, law.Name)
		}
	}
	t.Log("cases that exercised each law:", exercised)
}

// lawsCanFail shows that no law is a check that cannot fail: each must object to
// an implementation that damages some of its answers.
func lawsCanFail(t *testing.T, family entry.Family, k entry.Kernel) {
	for _, law := range k.Info().Laws {
		broken := false
		for i := 0; i < 5000 && !broken; i++ {
			s := (*draw.Source)(stream.Random(*seed, law.Name, i))
			err := entry.Try(k, s, entry.Judging{Impls: []entry.Impl{overTheWire(family, s)}, OnlyLaw: law.Name})
			finding, found := errors.AsType[*entry.Finding](err)
			broken = found && finding.Law == law
		}
		if !broken {
			t.Errorf("no damaged answer breaks %s", law.Name)
		}
	}
}

// overTheWire is the fast version behind the line protocol, which shows that
// inputs and answers survive being written and read. Given a source of noise, it
// damages half of its answers.
func overTheWire(family entry.Family, noise *draw.Source) entry.Impl {
	return entry.Foreign("fast, through JSON", func(kernel string, data []byte) ([]byte, error) {
		in, err := kernelNamed(family, kernel).Parse(data)
		if err != nil {
			return nil, err
		}
		out, err := in.Eval(entry.Fast)
		if out == nil {
			return nil, err
		}
		if noise != nil && noise.Bool() {
			out = in.DamagedOut(noise, out)
		}
		return out, nil
	})
}

func kernelNamed(family entry.Family, name string) entry.Kernel {
	for _, k := range family.Kernels {
		if k.Info().Name == name {
			return k
		}
	}
	return nil
}

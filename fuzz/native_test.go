package fuzz_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/catalog"
	"github.com/schedkern/schedkern/props/draw"
)

// fuzzKernel reads the fuzzer's bytes as the choices of the kernel's generator.
func fuzzKernel(f *testing.F, name string) {
	kernels, err := catalog.Kernels(name)
	if err != nil {
		f.Fatal(err)
	}
	k := kernels[0]
	for i := range 32 {
		s := stream.Random(0, name, i)
		k.Draw((*draw.Source)(s))
		f.Add(stream.Encode(s.Choices()))
	}
	search := family.Search{Kernel: k, Judging: family.Judging{Impls: family.FastImpls(k.Info().Vector)}}
	f.Fuzz(func(t *testing.T, data []byte) {
		result := search.Run(t.Context(), engine.One(stream.Replay(stream.Decode(data))))
		for _, failure := range result.Failures {
			t.Error(withCaseLine(failure.Err))
		}
		if result.Err != nil {
			t.Error(result.Err)
		}
	})
}

// withCaseLine adds a finding in the form that corpora/findings keeps, which
// outlives changes to the generator as the fuzzer's own file does not.
func withCaseLine(err error) error {
	var finding *family.Finding
	ok := errors.As(err, &finding)
	if !ok {
		return err
	}
	var line bytes.Buffer
	_ = corpora.Write(&line, corpora.Case{Kernel: finding.Kernel, ID: finding.Law.Name, In: finding.In, Out: finding.Want})
	return fmt.Errorf("%w\nsave this line, and replay it with `schedkern check FILE`:\n%s", err, &line)
}

// FuzzCaseLine mutates recorded lines. Whatever comes of one must be an error of
// the file, or an input on which all versions agree and keep the laws.
func FuzzCaseLine(f *testing.F) {
	for _, family := range catalog.Families() {
		for line, err := range corpora.Vectors(family.Name) {
			if err != nil {
				f.Fatal(err)
			}
			if line.Number%8 == 1 {
				var text bytes.Buffer
				_ = corpora.Write(&text, line.Case)
				f.Add(text.Bytes())
			}
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for line, err := range corpora.Read("fuzz", bytes.NewReader(text)) {
			if err != nil {
				return
			}
			k, in, err := catalog.Parse(line)
			if err != nil {
				return
			}
			if err := in.Judge(family.Judging{Impls: family.FastImpls(k.Info().Vector)}); err != nil {
				t.Fatal(withCaseLine(err))
			}
		}
	})
}

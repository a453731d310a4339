package family_test

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/internal/family"
)

func TestFaultsOfTheFastVersion(t *testing.T) {
	var previous *int64
	for _, c := range []struct {
		law, in string
		fast    func([]int64) int64
	}{
		{"kernel.answers", `{"loads":[0]}`, func(loads []int64) int64 { return loads[1] }},
		{"kernel.agrees", `{"loads":[0,1]}`, slices.Min[[]int64]},
		{"kernel.input_unchanged", `{"loads":[1,0]}`, func(loads []int64) int64 {
			slices.Sort(loads)
			return loads[len(loads)-1]
		}},
		{"kernel.repeats", `{"loads":[0]}`, func(loads []int64) int64 {
			defer func() { previous = &loads[0] }()
			if previous == &loads[0] {
				return -1
			}
			return slices.Max(loads)
		}},
	} {
		result := family.Search{Kernel: toyKernel(c.fast), Judging: family.Judging{Impls: family.FastImpls(false)}}.First(t.Context(), 0, 200)
		if result.Err != nil || len(result.Failures) != 1 {
			t.Fatalf("%s: %+v", c.law, result)
		}
		if finding := family.FindingOf(result.Failures[0].Fault); finding.Law.Name != c.law || string(finding.In) != c.in {
			t.Errorf("want %s on %s, got\n%v", c.law, c.in, finding)
		}
	}
}

func TestGivenAnswers(t *testing.T) {
	k := toyKernel(slices.Max)
	k.Permits = func(_ peakIn, got family.Answer[peakOut]) bool { return got.Out.Peak == 2 }
	in := k.Input(peakIn{Loads: []int64{1, 2, 3}})
	for out, want := range map[string]string{
		`{"peak": 3}`:          "",
		`{"peak":2}`:           "",
		`{"peak":1}`:           "kernel.agrees: out.peak is 1, want 3",
		`{"peak":4}`:           "toy.attained: no load is 4",
		`{"error":"idle"}`:     `kernel.agrees: out is {"error":"idle"}, want {"peak":3}`,
		`{"error":"crash"}`:    `kernel.answers: "crash" is no refusal of this kernel`,
		`{}`:                   `kernel.answers: out: the key "peak" is missing`,
		`{"peak":null}`:        "kernel.answers: out.peak: null is not allowed; an empty list is []",
		`{"peak":"3"}`:         "kernel.answers: out.peak: want an integer, found text",
		`{"peak":3,"extra":0}`: `kernel.answers: out: unknown key "extra"`,
	} {
		got := ""
		if f := (*family.Finding)(nil); errors.As(family.JudgeAnswer(k, in, "them", []byte(out), nil), &f) {
			got = f.Law.Name + ": " + f.Detail
		}
		if got != want {
			t.Errorf("%s: %q, want %q", out, got, want)
		}
	}
}

func TestOwnVersionsMustPickTheReferencesAnswer(t *testing.T) {
	in := toyKernel(slices.Min).Input(peakIn{Loads: []int64{1, 2}})
	anyOf := []json.RawMessage{[]byte(`{"peak":1}`), []byte(`{"peak":2}`)}
	if err := in.Judge(family.Judging{Impls: family.FastImpls(false), Recorded: anyOf}); err == nil {
		t.Error("the fast version may give another of upstream's answers than the reference")
	}
}

func TestOpChecksItsResult(t *testing.T) {
	for wrong, fast := range map[bool]func([]int64) int64{false: slices.Max[[]int64], true: slices.Min[[]int64]} {
		toy := toyKernel(fast)
		op, err := toy.On(toy.Generated(3, func(i int) peakIn { return peakIn{[]int64{0, int64(i / 2)}} }))(family.Fast)
		if err != nil {
			t.Fatal(err)
		}
		if err := op.Check(); (err != nil) != wrong {
			t.Errorf("wrong = %t, but Check gives %v", wrong, err)
		}
	}
}

package props_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

func TestSavedFailureIsTriedFirst(t *testing.T) {
	dir := props.SaveIn(t.TempDir())
	first := props.Run(t.Context(), below(1<<40), dir).Failure(small)
	again := props.Run(t.Context(), below(1<<40), dir, props.Cases(1))
	if f := again.Failure(small); f == nil || f.Input != first.Input || f.File != first.File || f.Case != 0 || len(again.Warnings) > 0 {
		t.Errorf("first %+v, then:\n%v", first, again)
	}
	mustSay(t, again, "Replayed from "+first.File)
	mustPass(t, sound, dir)
}

func TestReadsVersion1(t *testing.T) {
	result := props.Run(t.Context(), below(1000), props.SaveIn(filepath.Join("testdata", "v1")), props.Cases(1))
	if f := result.Failure(small); f == nil || f.Input != "input = 1000" || f.Case != 0 || len(result.Warnings) > 0 {
		t.Error(result)
	}
}

func TestBadSavedFile(t *testing.T) {
	for content, want := range map[string]string{
		"{\n<<<<<<< HEAD":                        "bad.json:2: not a saved failure",
		"":                                       "bad.json:1: not a saved failure",
		"{}":                                     `lacks "v" or "suite"`,
		`{"v":3,"choices":[1.5]}`:                "version 3",
		`{"v":2,"suite":"custom"}`:               `lacks "values"`,
		`{"v":1,"suite":"custom","choices":"*"}`: "bad.json: not a saved failure",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "bad.json"), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		mustSay(t, props.Run(t.Context(), sound, props.SaveIn(dir)), want)
	}
}

// A fakeTest records what is reported to it.
type fakeTest struct {
	testing.TB
	name, errors, logs string
}

func (f *fakeTest) Name() string                      { return f.name }
func (f *fakeTest) Errorf(format string, args ...any) { f.errors += fmt.Sprintf(format, args...) }
func (f *fakeTest) Logf(format string, args ...any)   { f.logs += fmt.Sprintf(format, args...) }

func TestTestReportsAndSaves(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SCHEDKERN_SEED", "42")
	t.Setenv("SCHEDKERN_CASES", "2001")
	fake := &fakeTest{TB: t, name: "TestA/../it's"}
	props.Test(fake, below(10), props.Waive(small, "known"), props.Seed(5))
	if fake.errors != "" || !strings.Contains(fake.logs, "waived: known") || !strings.Contains(fake.logs, "2001 cases of seed 42") {
		t.Errorf("%+v", fake)
	}
	props.Test(fake, below(10))
	if want := `SCHEDKERN_SEED=42 SCHEDKERN_CASES=2001 go test -run '^TestA$/^\.\.$/^it'\''s$'`; !strings.HasSuffix(fake.errors, want) {
		t.Errorf("the report does not end in %s:%s", want, fake.errors)
	}
	// The waived failure is not saved, and the second suite has its own folder.
	if files, _ := filepath.Glob("testdata/schedkern/*/*"); len(files) != 1 || filepath.Base(filepath.Dir(files[0])) != "TestA----it-s.2" {
		t.Errorf("saved %v", files)
	}

	t.Setenv("SCHEDKERN_SEED", "soon")
	if props.Test(fake, sound); !strings.Contains(fake.errors, `SCHEDKERN_SEED is "soon"`) {
		t.Error(fake.errors)
	}
}

func FuzzWaivedLawsAreLeftOut(f *testing.F) { props.Fuzz(f, below(10), props.Waive(small, "known")) }

// FuzzBroken fails in the child process of TestFuzzTargetFails.
func FuzzBroken(f *testing.F) {
	if os.Getenv("PROPS_TEST_CHILD") != "" {
		props.Fuzz(f, below(10))
	} else {
		props.Fuzz(f, sound)
	}
}

func TestFuzzTargetFails(t *testing.T) {
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^FuzzBroken$")
	child.Env = append(os.Environ(), "PROPS_TEST_CHILD=1")
	output, err := child.CombinedOutput()
	if errors.Is(err, syscall.ENOEXEC) {
		t.Skip("the test binary runs under an emulator")
	}
	if err == nil || !strings.Contains(string(output), "my.small is broken") || !strings.Contains(string(output), "input = 10\n") {
		t.Errorf("%v:\n%s", err, output)
	}
}

// found saves the failure of a law that no value may break by being bad.
func found[T any](t *testing.T, gen func(*draw.Source) T, bad func(T) bool, options ...props.Option) props.Result {
	t.Helper()
	return props.Run(t.Context(), props.Custom[T]{Gen: gen, Laws: map[props.Law]func(T) error{small: func(v T) error {
		if bad(v) {
			return errors.New("bad")
		}
		return nil
	}}}, options...)
}

func TestSavedFailureOutlastsChanges(t *testing.T) {
	dir, replayOnly := props.SaveIn(t.TempDir()), props.Cases(1)
	type before struct {
		Name string
		CPU  int32
	}
	found(t, nil, func(j before) bool { return j.CPU >= 123_456 }, dir)

	type wider struct {
		Queue []int
		CPU   int64
		Name  string
	}
	exactly := func(j wider) bool { return j.CPU == 123_456 }
	for name, gen := range map[string]func(*draw.Source) wider{"a new field": nil, "another generator": draw.Fill[wider](draw.Within(0, 9))} {
		if f := found(t, gen, exactly, dir, replayOnly).Failure(small); f == nil || f.Case != 0 || !strings.Contains(f.Input, "CPU: 123456") {
			t.Errorf("with %s: %+v", name, f)
		}
	}
	if result := found(t, nil, func(wider) bool { return false }, dir); !result.OK() {
		t.Errorf("once it is mended:\n%v", result)
	}

	type renamed struct{ MilliCPU int32 }
	result := found(t, nil, func(renamed) bool { return false }, dir)
	for _, want := range []string{"cannot be replayed", "CPU", "delete the file", "CPU: 123456"} {
		mustSay(t, result, want)
	}
}

func TestSavedModelOutlastsItsShape(t *testing.T) {
	dir := props.SaveIn(t.TempDir())
	suite := props.Filter[props.Offer]{Fits: always(func(o props.Offer) bool { return fits(o.Request, o.Node.Free()) || o.Request["gpu"] > 500 })}
	first := props.Run(t.Context(), suite, dir).Failure(props.FilterSound)
	suite.Shape = props.Shape{Resources: []string{"cpu"}, Max: 3}
	if again := props.Run(t.Context(), suite, dir).Failure(props.FilterSound); again == nil || again.Input != first.Input {
		t.Errorf("first %+v, then %+v", first, again)
	}
}

func TestVersion1ThatChangedMeaningFails(t *testing.T) {
	changed := sound
	changed.Gen = func(s *draw.Source) int { return s.Int(0, 9) }
	mustSay(t, props.Run(t.Context(), changed, props.SaveIn(filepath.Join("testdata", "v1"))), "my-small.json cannot be replayed")
}

func TestReadsVersion2(t *testing.T) {
	changed := below(1000)
	changed.Gen = func(s *draw.Source) int { return s.Int(0, 9) }
	result := props.Run(t.Context(), changed, props.SaveIn(filepath.Join("testdata", "v2")))
	if f := result.Failure(small); f == nil || f.Input != "input = 1000" {
		t.Error(result)
	}
}

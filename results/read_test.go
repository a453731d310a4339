package results_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/schedkern/schedkern/results"
)

const plain = "goos: linux\npkg: example.com/queue\n" +
	"BenchmarkSort/size=10-8 \t    1000\t       250.5 ns/op\t      16 B/op\t       1 allocs/op\n" +
	"BenchmarkSort/size=10-8 \t    2000\t       260 ns/op\t      16 B/op\t       1 allocs/op\n" +
	"PASS\nok  \texample.com/queue\t1.2s\n"

func read(t *testing.T, text string) *results.File {
	t.Helper()
	f, err := results.Read("f.txt", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// asTestJSON wraps text as go test -json does, which ends an event after a name.
func asTestJSON(text string) string {
	var events strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, " \t", " \t\x00\n")) {
		fmt.Fprintf(&events, `{"Action":"output","Output":%s}`+"\n", strconv.Quote(strings.TrimSuffix(line, "\x00\n")))
	}
	return events.String() + `{"Action":"pass"}`
}

func TestReadFilesAsPeopleKeepThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	want := []*results.Benchmark{{
		Name: "BenchmarkSort/size=10", Suffix: "-8",
		Config: map[string]string{"goos": "linux", "pkg": "example.com/queue"},
		Runs: []results.Run{
			{Iterations: 1000, Values: map[string]float64{"sec/op": 250.5e-9, "B/op": 16, "allocs/op": 1}},
			{Iterations: 2000, Values: map[string]float64{"sec/op": 260e-9, "B/op": 16, "allocs/op": 1}},
		},
	}}
	replace := func(old, with string) string { return strings.ReplaceAll(plain, old, with) }
	for name, text := range map[string]string{
		"plain":                plain,
		"CRLF":                 replace("\n", "\r\n"),
		"CR":                   replace("\n", "\r"),
		"byte order mark":      "\ufeff" + plain,
		"UTF-16":               utf16,
		"spaces for tabs":      replace("\t", "  "),
		"indented":             replace("\n", "\n    "),
		"no last line end":     strings.Split(plain, "\nPASS")[0],
		"verbose":              replace("BenchmarkSort", "BenchmarkSort\nBenchmarkSort/size=10\nBenchmarkSort"),
		"log lines":            replace("\nB", "\nBenchmarking 3 queues\nBenchmark done: 5 ok\nFAILED to dial\nUnit tests next\nB"),
		"long log line":        replace("PASS", "dump: "+strings.Repeat("x", 1<<17)),
		"log after the name":   replace("-8 \t", "-8 \tI1225 10:00:00 starting\nBenchmark ready\nin Benchmarks\n"),
		"number after a name":  replace("-8 \t", "-8 \t42\n"),
		"log with no line end": replace("BenchmarkSort/size=10-8 \t", "set-upBenchmarkSort/size=10-8 \trunning"),
		"undefined own metric": replace("allocs/op", "allocs/op\tNaN hits/miss"),
		"CI timestamps":        replace("\n", "\n2026-01-02T03:04:05.6789012Z "),
		"log like a failure":   replace("\nB", "\nFAIL to place pod p1, retrying\n--- FAILOVER ---\npanic: none so far\nB"),
		"log like a package":   replace("\nB", "\npkg: loading\nB"),
		"the same, as JSON":    asTestJSON(replace("\nB", "\npkg: loading\nB")),
		"go test -json":        asTestJSON(plain),
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(want, read(t, text).Benchmarks, cmpopts.EquateApprox(1e-12, 0)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestReadRefuses(t *testing.T) {
	const good = "BenchmarkA 10 5 ns/op\n"
	for _, tc := range []struct {
		text, message string
		is            error
	}{
		{"", "f.txt: no benchmark results", results.ErrEmpty},
		{"PASS\nok  \tp\t0.1s\n", "f.txt: no benchmark results", results.ErrEmpty},
		{good + "FAIL\tp [build failed]\n", "f.txt:2: the run failed", results.ErrFailed},
		{good + "\x1b[31mFAIL\x1b[0m\n", "f.txt:2", results.ErrFailed},
		{good + "BenchmarkB \t 10\t 5 ns/o", "f.txt:2: the file is cut off", nil},
		{good + "BenchmarkB-8   \t", "f.txt:2: the file is cut off", nil},
		{good + "FAIL", "f.txt:2", results.ErrFailed},
		{good + "BenchmarkB \t--- FAIL: BenchmarkB\n", "f.txt:2", results.ErrFailed},
		{good + "BenchmarkB \tpanic: oops\n", "f.txt:2", results.ErrFailed},
		{good + "BenchmarkB \t^Csignal: interrupt\n", "f.txt:2", results.ErrFailed},
		{asTestJSON(good + "FAIL\n"), "f.txt:2", results.ErrFailed},
		{good + "BenchmarkB \t 10\t 5,5 ns/op\n" + good, "f.txt:2: cannot read", nil},
		{good + "BenchmarkB 1,000 5 ns/op\nBenchmarkC \tlog\n 1\t 5 ns/op\n", "f.txt:2: cannot read", nil},
		{good + "BenchmarkB \t 10\t 5", "f.txt:2: cannot read", nil},
		{good + "\nBenchmarkB 10 5 ns/op 3\n", "f.txt:3: missing units", nil},
		{good + "BenchmarkB 10 NaN ns/op\n", "f.txt:2: NaN sec/op is not a measurement", nil},
		{good + "BenchmarkB 10 5 ns/op -1 allocs/op\n", "f.txt:2: -1 allocs/op", nil},
	} {
		_, err := results.Read("f.txt", strings.NewReader(tc.text))
		if err == nil || !strings.Contains(err.Error(), tc.message) || tc.is != nil && !errors.Is(err, tc.is) {
			t.Errorf("Read(%q): %v, want %q", tc.text, err, tc.message)
		}
	}
}

func TestSuffixesThatDifferStayInTheNames(t *testing.T) {
	f := read(t, "BenchmarkA-2 1 5 ns/op\nBenchmarkA-4 1 3 ns/op\n")
	if len(f.Benchmarks) != 2 || f.Benchmarks[1].Name != "BenchmarkA-4" || f.Benchmarks[1].Suffix != "" {
		t.Errorf("got %+v", f.Benchmarks)
	}
}

func TestWriteIsWhatGoTestPrints(t *testing.T) {
	const text = "goos: linux\npkg: a\n\nBenchmarkA-8 10 250.5 ns/op 16 B/op 1 allocs/op\n\npkg: b\n\nBenchmarkA-8 1 0 ns/op\n"
	var got strings.Builder
	if err := read(t, text).Write(&got); err != nil || got.String() != text {
		t.Errorf("got %q, %v", got.String(), err)
	}
}

// FuzzRead checks that whatever can be read can be compared and printed, and
// that no file is a regression from itself.
func FuzzRead(f *testing.F) {
	f.Add(plain + plain)
	f.Add(asTestJSON(plain))
	f.Add(strings.ReplaceAll(plain, "-8 \t", "-8 \tlog\n"))
	f.Add(strings.Repeat("BenchmarkA 1 1e300 sec/op\nBenchmarkA 1 1e-300 sec/op\n", 2))
	f.Fuzz(func(t *testing.T, text string) {
		file, err := results.Read("f.txt", strings.NewReader(text))
		if err != nil {
			return
		}
		c, err := results.Compare(file, file, results.Policy{})
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		if err := errors.Join(c.WriteText(&out), c.WriteMarkdown(&out), c.WriteJSON(&out), file.Write(&out)); err != nil {
			t.Fatal(err)
		}
		if c.Outcome() == results.Regression {
			t.Fatal(out.String())
		}
	})
}

func TestALogLineAboutSignalsIsNoFailure(t *testing.T) {
	if f := read(t, "signal: handlers installed\n"+plain); len(f.Benchmarks) != 1 {
		t.Errorf("got %+v", f.Benchmarks)
	}
}

func TestLogPrefixes(t *testing.T) {
	for name, format := range map[string]string{
		"GitLab":           "2026-01-02T03:04:%02d.678901Z 01O ",
		"Jenkins":          "[2026-01-02T03:04:%02d.678Z] ",
		"Jenkins' console": "03:04:%02d  ",
		"docker build":     "#12 %d.345 ",
		"docker compose":   "bench-1  | ",
		"containerd":       "2026-01-02T03:04:%02d.6+01:00 stdout F ",
		"any other":        "job (linux) %d> ",
	} {
		wrap := func(text string) string {
			var log strings.Builder
			for i, line := range strings.Split(text, "\n") {
				prefix, _, _ := strings.Cut(fmt.Sprintf(format, 7*i), "%!")
				log.WriteString("\n" + prefix + line)
			}
			return log.String()
		}
		for _, text := range []string{plain, asTestJSON(plain)} {
			if diff := cmp.Diff(read(t, plain), read(t, wrap(text))); diff != "" {
				t.Errorf("%s: %s", name, diff)
			}
		}
		unfinished, _, _ := strings.Cut(plain, "PASS")
		for _, end := range []string{"panic: oops", "panic:", "fatal error: out of memory", "FAIL", "signal: killed", "BenchmarkB \t 10\t 5 ns/o", "panic: oops\ngoroutine 1 [running]:\n" + plain} {
			if _, err := results.Read("f.txt", strings.NewReader(wrap(unfinished+end))); err == nil {
				t.Errorf("%s: a log that ends in %q was read", name, end)
			}
		}
	}
}

func TestJSONThatIsCutAnywhereIsRefused(t *testing.T) {
	whole := asTestJSON(plain)
	for end := range strings.Index(whole, "PASS") {
		if _, err := results.Read("f.txt", strings.NewReader(whole[:end])); err == nil {
			t.Errorf("read %q", whole[:end])
		}
	}
}

func TestWrittenPackagesStayApart(t *testing.T) {
	const text = "goarch: amd64\ngoos: linux\npkg: a\n\nBenchmarkA 1 5 ns/op\n\npkg: b\n\nBenchmarkA 1 5 ns/op\n"
	if f := read(t, text); len(f.Benchmarks) != 2 {
		t.Errorf("got %+v", f.Benchmarks)
	}
}

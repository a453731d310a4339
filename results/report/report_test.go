package report_test

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"log"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/results"
	"github.com/schedkern/schedkern/results/report"
)

const profilePath = "../../hwprofile/testdata/profile-v1.json"

// pageOf returns the page of files with the given contents.
func pageOf(t *testing.T, contents ...string) string {
	t.Helper()
	var r report.Report
	for i, content := range contents {
		if err := r.Add(fmt.Sprint("file", i), strings.NewReader(content)); err != nil {
			t.Fatal(err)
		}
	}
	var b strings.Builder
	if err := r.WriteHTML(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func contentOf(tb testing.TB, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func expect(t *testing.T, page string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(html.UnescapeString(page), fragment) {
			t.Errorf("the page lacks %q", fragment)
		}
	}
}

func samples(name string, ns int) (text string) {
	for i := range 10 {
		text += fmt.Sprintf("%s 1 %d ns/op\n", name, ns+i)
	}
	return text
}

func TestStoredSampleFillsEverySection(t *testing.T) {
	page := pageOf(t, contentOf(t, profilePath), contentOf(t, "testdata/bench-v1.txt"))
	expect(t, page,
		"<h2>Hardware</h2>", "NVIDIA A100", "Read bandwidth",
		"<h2>Speed-ups</h2>", ">200×<", ">45%<",
		"<h2>Instruction sets</h2>", ">3.50×<",
		"<h2>Ceilings</h2>", ">division<", ">86%<",
		"<h2>Scaling</h2>", "grows as n^1.00, promised n log n", ">L1 32 KiB<", ">L2 512 KiB<")
	if outside := regexp.MustCompile(`<script|<link|<img|src=|url\(|href="[^#]`).FindString(page); outside != "" {
		t.Errorf("the page is not self-contained: it has %s", outside)
	}
	if page != pageOf(t, contentOf(t, profilePath), contentOf(t, "testdata/bench-v1.txt")) {
		t.Error("the same files give another page")
	}
}

func TestMarkupInNamesStaysText(t *testing.T) {
	const markup = `<blink>"'&lt;`
	file := "cpu: " + markup + "\n" +
		samples("Benchmark"+markup, 1000) +
		samples("Benchmark"+markup+"/n=1", 10) + samples("Benchmark"+markup+"/n=10", 1000) +
		samples("BenchmarkKernel/workload="+markup+"/impl=reference", 1000) +
		samples("BenchmarkKernel/workload="+markup+"/impl=fast", 100) +
		samples("BenchmarkKernel/workload=a/impl="+markup, 100) +
		samples("BenchmarkScale/curve="+markup+"/unit="+markup+"/promise="+markup+"/n=10/impl=fast", 100)
	page := pageOf(t, file, file)
	if strings.Contains(page, "<blink") {
		t.Error("a name became markup")
	}
	expect(t, page, ">Benchmark"+markup+"</td>", ">"+markup+"</td>", ">"+markup+"</text>", ">"+markup+"</dd>", ">"+markup+"</th>")
}

func TestFilesWithCommonBenchmarksAreCompared(t *testing.T) {
	before, unrelated, after := samples("BenchmarkSort", 10_000), samples("BenchmarkScan", 5), samples("BenchmarkSort", 15_000)
	page := pageOf(t, before, unrelated, after)
	expect(t, page, "Comparison: regression", "file2 against file0", ">+50.0%<", `"bad">slower<`, "<dt>slower</dt><dd>1 of 1<", "Benchmarks: file1")
	if n := strings.Count(page, "<h2>Comparison"); n != 1 {
		t.Errorf("%d comparisons, want 1", n)
	}
}

func TestGrowthOfAnyBenchmarkWithSizes(t *testing.T) {
	var file string
	for _, n := range []int{10_000, 10, 100, 1000} {
		file += fmt.Sprintf("BenchmarkScan/n=%d-2 1 %d ns/op\n", n, 50*n)
		file += fmt.Sprintf("BenchmarkPairs/size=%d/cached-2 1 %d ns/op\n", n, 100_000+n*n)
	}
	page := pageOf(t, file+"BenchmarkOnce/n=10-2 1 5 ns/op\nBenchmarkNarrow/n=100-2 1 5 ns/op\nBenchmarkNarrow/n=110-2 1 9 ns/op\n")
	expect(t, page, "<h2>Growth</h2>", "Scan: grows as n^1.00", "Pairs/cached grows as n^1.96: it takes 1.10 ms")
	for _, unwanted := range []string{"Scan grows", "Once: grows", "Narrow grows"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page says %q", unwanted)
		}
	}
}

func TestSavedComparison(t *testing.T) {
	c, err := results.NewComparison("main", "work tree", results.Policy{})
	if err != nil {
		t.Fatal(err)
	}
	c.Rows = []results.Row{
		{Package: "a", Name: "BenchmarkGone", Verdict: results.Lost, Old: &results.Summary{SecPerOp: 2e-6}},
		{Package: "b", Name: "BenchmarkLeak", Verdict: results.Same, MoreAllocs: true},
	}
	var saved strings.Builder
	if err := c.WriteJSON(&saved); err != nil {
		t.Fatal(err)
	}
	expect(t, pageOf(t, saved.String()), "work tree against main", "a BenchmarkGone", "2.00 µs", `"bad">same, more allocations<`)
}

func TestProfileOfAnotherMachineIsFlagged(t *testing.T) {
	page := pageOf(t, contentOf(t, profilePath), "cpu: Other 1\n"+samples("BenchmarkSort", 10))
	expect(t, page, "Hardware 2", "Other 1", "no given profile describes")
}

func TestEachGPUAndItsLinksAreShown(t *testing.T) {
	expect(t, pageOf(t, contentOf(t, profilePath)), "RTX 4090", "NUMA node", "3 slices with 40 GiB", ">2 NVLinks<", ">PCIe (system)<")
}

func TestAddRefuses(t *testing.T) {
	for content, want := range map[string]string{
		"":                                "no benchmark results",
		"BenchmarkA 1 2 ns/op\nFAIL\n":    "the run failed",
		`{"version":1,"cpu":{`:            "unexpected EOF",
		`{"version":9,"cpu":{}}`:          "version 9",
		`{"version":9,"outcome":"pass"}`:  "version 9",
		`{"version":1,"machine":{"a":1}}`: "--out",
	} {
		err := new(report.Report).Add("in", strings.NewReader(content))
		if err == nil || !strings.HasPrefix(err.Error(), "in:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", content, err, want)
		}
	}
	if err := new(report.Report).WriteChart(io.Discard); err == nil {
		t.Error("a report without speed-ups has a chart")
	}
}

func FuzzPage(f *testing.F) {
	f.Add([]byte(contentOf(f, "testdata/bench-v1.txt")))
	f.Add([]byte(contentOf(f, profilePath)))
	f.Add([]byte("BenchmarkKernel/workload=<blink>/impl=fast 1 1e308 ns/op -1 cycles/elem -5 data-B\nBenchmarkA 1 1e-300 ns/op"))
	f.Add([]byte(`{"version":1,"outcome":"pass","benchmarks":[{"verdict":"same","time":{"ratio":-1e300}}]}`))
	f.Add([]byte("BenchmarkA/n=1 1 1e308 ns/op\nBenchmarkA/n=9223372036854775807 1 1e-300 ns/op"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var r report.Report
		if r.Add("fuzz", bytes.NewReader(data)) != nil {
			return
		}
		var b strings.Builder
		if err := r.WriteHTML(&b); err != nil || strings.Contains(b.String(), "<blink") {
			t.Errorf("%v, in the page:\n%s", err, b.String())
		}
	})
}

func Example() {
	r, err := report.ReadFiles("testdata/bench-v1.txt")
	if err != nil {
		log.Fatal(err)
	}
	var page strings.Builder
	if err := r.WriteHTML(&page); err != nil {
		log.Fatal(err)
	}
	for _, title := range regexp.MustCompile(`<h2>(.*)</h2>`).FindAllStringSubmatch(page.String(), -1) {
		fmt.Println(title[1])
	}
	// Output:
	// Hardware
	// Speed-ups
	// Instruction sets
	// Ceilings
	// Scaling
}

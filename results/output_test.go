package results_test

import (
	"bytes"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/schedkern/schedkern/results"
)

var update = flag.Bool("update", false, "rewrite the golden text and Markdown")

func everyVerdict(t *testing.T) *results.Comparison {
	const head = "pkg: example.com/queue\ncpu: "
	return compare(t,
		head+"Old\n"+runs("Sort", 10, 1500, 0)+runs("Push", 10, 20, 0)+runs("Pop", 10, 30, 1)+runs("Scan", 10, 100, 0)+runs("Gone", 10, 5, 2),
		head+"New\n"+runs("Sort", 10, 1800, 0)+runs("Push", 10, 20, 1)+runs("Pop", 10, 15, 0)+runs("Scan", 10, 102.5, 0)+runs("Fresh", 10, 2e6, 7),
		results.Policy{})
}

func TestGoldenOutput(t *testing.T) {
	c := everyVerdict(t)
	for name, write := range map[string]func(io.Writer) error{"comparison.txt": c.WriteText, "comparison.md": c.WriteMarkdown} {
		var got bytes.Buffer
		path := filepath.Join("testdata", name)
		if err := write(&got); err != nil {
			t.Fatal(err)
		}
		if *update {
			if err := os.WriteFile(path, got.Bytes(), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if diff := cmp.Diff(string(want), got.String()); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

// The stored sample stands for users' files: it must stay readable as it is.
func TestJSON(t *testing.T) {
	want := everyVerdict(t)
	var written bytes.Buffer
	if err := want.WriteJSON(&written); err != nil || !strings.Contains(written.String(), `"outcome": "regression"`) {
		t.Fatal(err, written.String())
	}
	stored, err := os.ReadFile("testdata/comparison-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range [][]byte{written.Bytes(), stored} {
		got, err := results.ReadComparison("c.json", bytes.NewReader(text))
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-9, 0)); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}

func TestReadComparisonRefuses(t *testing.T) {
	for text, want := range map[string]string{
		`{"version":2,"outcome":"pass"}`: "c.json: the comparison has version 2",
		`{"version":1,"cpu":{}}`:         "c.json: not a comparison",
		`null`:                           "c.json: not a comparison",
		`{"version":1,`:                  "c.json: ",
	} {
		if _, err := results.ReadComparison("c.json", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	line := runs("A/<b>|`@all`\x1b[2J", 5, 1, 0)
	c := compare(t, "cpu: <img> @all\n"+line, "cpu: x\n"+line, results.Policy{})
	var text, markdown strings.Builder
	if c.WriteText(&text) != nil || strings.Contains(text.String(), "\x1b") {
		t.Errorf("an escape sequence reached the terminal: %q", text.String())
	}
	if err := c.WriteMarkdown(&markdown); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"| `` BenchmarkA/<b>\\|`@all`\ufffd[2J `` |", "> Warning: `the hardware differs: cpu is \"<img> @all\""} {
		if !strings.Contains(markdown.String(), want) {
			t.Errorf("the Markdown lacks %q:\n%s", want, markdown.String())
		}
	}
}

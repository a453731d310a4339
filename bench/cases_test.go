package bench

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/present/figures"
	"github.com/schedkern/schedkern/results"
)

// shareCase returns a case line, with further keys if more is not empty.
func shareCase(id, allocated, more string) string {
	quoted, _ := json.Marshal(id)
	return `{"kernel":"drf.share","id":` + string(quoted) + `,"in":{"total":{"cpu":8},"allocated":{"cpu":` + allocated + `}}` + more + "}\n"
}

func runCases(t *testing.T, text, pattern string) (*Result, error) {
	suite, err := Cases(corpora.Read("mine.jsonl", strings.NewReader(text)), pattern)
	if err != nil {
		return nil, err
	}
	return suite.Run(t.Context(), Options{Samples: MinSamples, SampleTime: time.Microsecond})
}

func TestIDsStayText(t *testing.T) {
	long := strings.Repeat("x", 200)
	ids := []string{"a", "a", "a#2", "", "b c/impl=fast", "\nFAIL\x1b[2J", "50%", "<b>é", long + "1", long + "2"}
	want := []string{"a", "a#2", "a%232", "drf.share", "b%20c%2Fimpl=fast", "%0AFAIL%1B[2J", "50%25", "<b>é", long, long + "#2"}
	var text string
	for _, id := range ids {
		text += shareCase(id, "2", "")
	}
	result, err := runCases(t, text, "")
	var saved bytes.Buffer
	if err != nil || result.File.Write(&saved) != nil {
		t.Fatal(err)
	}
	f, err := results.Read("saved", &saved)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, w := range figures.Of(f).Workloads {
		got = append(got, w.Name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestRefusedCaseIsListedNotTimed(t *testing.T) {
	result, err := runCases(t, shareCase("a", "-1", "")+shareCase("b", "2", "")+shareCase("c", "2", ""), "a,b")
	if err != nil {
		t.Fatal(err)
	}
	timed := figures.Of(result.File).Workloads
	if len(timed) != 1 || timed[0].Name != "b" || len(result.Refused) != 1 || !strings.HasPrefix(result.Refused[0], "mine.jsonl:1: ") {
		t.Errorf("timed %d workloads and refused %q", len(timed), result.Refused)
	}
}

func TestBadCases(t *testing.T) {
	good := shareCase("a", "2", "")
	for _, c := range []struct {
		text, pattern, want string
		wrong               bool
	}{
		{text: "\n", want: "no cases"},
		{text: good + good[:30], want: "mine.jsonl:2: "},
		{text: good + shareCase("b", `"2"`, ""), want: "mine.jsonl:2: "},
		{text: good, pattern: "b*", want: `matches "b*"`},
		{text: good, pattern: "[", want: "syntax error"},
		{text: shareCase("a", "-1", ""), want: "refuse every case"},
		{text: shareCase("a", "2", `,"out":{"share":"half"}`), want: "mine.jsonl:1: "},
		{text: shareCase("a", "2", `,"out":{"share":0.5,"dominant":"cpu"}`), want: "mine.jsonl:1: wrong answer", wrong: true},
	} {
		_, err := runCases(t, c.text, c.pattern)
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, ErrWrong) != c.wrong {
			t.Errorf("%q: got %v, want an error with %q", c.text, err, c.want)
		}
	}
}

// clusterCases carry a cluster of two nodes, of which only the second has GPUs.
const clusterCases = `{"kernel":"frag.skyline","id":"a","workload":"score","in":{"nodes":[{"cpu":8000,"gpus":[1000,300]}],"pods":[{"cpu":1000,"milli":500,"count":1,"repeat":3}]}}
{"kernel":"kube.victims","id":"b","workload":"plan","in":{"allocatable":{"cpu":4},"max_pods":9,"preemptor":{"priority":9,"request":{"cpu":2}},"pods":[{"priority":2,"request":{"cpu":3}}]}}
{"kernel":"drf.ledger","id":"c","workload":"sort","in":{"nodes":[{"cpu":4}],"jobs":[{"id":"x","tasks":[{"status":"running","request":{"cpu":3,"unlisted":1}}]},{"id":"y"}]}}
{"kernel":"kube.victims","id":"d","workload":"plan","in":{"allocatable":{"cpu":4,"gpu":1},"max_pods":9,"preemptor":{"priority":9,"request":{"cpu":2}},"pods":[{"priority":1,"request":{"cpu":3,"gpu":1}}]}}
`

func TestCasesOfOneClusterAreOneWorkload(t *testing.T) {
	// A kernel that carries no cluster may have such a key for purposes of the user's.
	text := clusterCases + shareCase("e", "2", `,"workload":"mine"`) + shareCase("f", "2", `,"workload":"mine"`)
	for pattern, want := range map[string][]string{"": {"score", "plan", "sort", "e", "f"}, "pl*": {"plan"}} {
		result, err := runCases(t, text, pattern)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, w := range figures.Of(result.File).Workloads {
			got = append(got, w.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: timed %q, want %q", pattern, got, want)
		}
	}
}

func TestCasesThatAreNoCluster(t *testing.T) {
	for text, want := range map[string]string{
		clusterCases + clusterCases:                                      "mine.jsonl:1: workload score: want one case",
		strings.Replace(clusterCases, `"priority":9`, `"priority":8`, 1): "mine.jsonl:2: workload plan: case 2 has another preemptor",
	} {
		if _, err := runCases(t, text, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestSingleCasesAreSaidToTimeTheirWholeAnswer(t *testing.T) {
	for text, want := range map[string]bool{shareCase("a", "2", ""): true, clusterCases: false} {
		result, err := runCases(t, text, "")
		var out strings.Builder
		if err != nil || result.WriteText(&out) != nil {
			t.Fatal(err)
		}
		if got := strings.Contains(out.String(), "every field of its answer"); got != want {
			t.Errorf("the note is there: %t, want %t, in\n%s", got, want, &out)
		}
	}
}

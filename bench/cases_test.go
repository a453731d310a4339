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

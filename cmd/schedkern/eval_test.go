package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
)

const (
	shareCase   = `{"kernel":"drf.share","id":"a","in":{"total":{"cpu":8},"allocated":{"cpu":2}}}` + "\n"
	shareAnswer = `{"kernel":"drf.share","id":"a","out":{"share":0.25,"dominant":"cpu"}}` + "\n"
)

func TestEvalStopsAtABadLine(t *testing.T) {
	for line, cause := range map[string]string{
		shareCase[:50]: "bad JSON: the line is cut off",
		strings.Replace(shareCase, "drf.share", "drf.shore", 1): `unknown kernel "drf.shore"`,
		strings.Replace(shareCase, "total", "totl", 1):          `in: unknown key "totl"`,
		strings.Replace(shareCase, "total", "Total", 1):         `in: unknown key "Total"`,
		strings.Replace(shareCase, "8", `"8"`, 1):               "in.total.cpu: want a number, found text",
		strings.Replace(shareCase, "8", "null", 1):              "in.total.cpu: null is not allowed",
		strings.Replace(shareCase, "8", "1e999", 1):             "in.total.cpu: 1e999 does not fit in float64",
		strings.Replace(shareCase, `"in"`, `"inn"`, 1):          `the key "in" is missing`,
	} {
		o := schedkern(t, shareCase+line, "eval")
		o.expect(t, 2, "stdin:2: "+cause)
		if o.stdout != shareAnswer {
			t.Errorf("before the bad line it printed %q", o.stdout)
		}
	}
}

func TestEvalNamesTheLimit(t *testing.T) {
	var total []string
	for i := range 65 {
		total = append(total, fmt.Sprintf(`"r%d":1`, i))
	}
	line := strings.Replace(shareCase, `"cpu":8`, strings.Join(total, ","), 1)
	for _, impl := range []string{"reference", "fast", "portable"} {
		schedkern(t, line+shareCase, "eval", "--impl", impl).expect(t, 0, `{"error":"too_large"}`, "MaxResources", shareAnswer)
	}
	schedkern(t, "", "eval", "--impl", "neon").expect(t, 2, `unknown implementation "neon"`)
}

func TestEvalAnswersBeforeTheInputEnds(t *testing.T) {
	requests, ask := io.Pipe()
	replies, reply := io.Pipe()
	status := make(chan int)
	go func() { status <- run(t.Context(), []string{"eval"}, requests, reply, io.Discard) }()
	for range 2 {
		fmt.Fprint(ask, shareCase)
		if got, err := bufio.NewReader(replies).ReadString('\n'); got != shareAnswer {
			t.Errorf("reply %q, %v", got, err)
		}
	}
	_ = ask.Close()
	if got := <-status; got != 0 {
		t.Errorf("exit status %d", got)
	}
}

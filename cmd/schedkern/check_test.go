package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/fuzz"
	"github.com/schedkern/schedkern/internal/testenv"
)

const examples = "../../examples/exec/"

func TestCheckOwnKernels(t *testing.T) {
	schedkern(t, "", "check", "--kernel", "drf.victims", "--count", "20", "--defects").
		expect(t, 0, "drf.victims (upstream: duplicate_victim) breaks drf.", "by a law alone", "ok (")

	var report struct {
		Version int
		fuzz.Report
	}
	o := schedkern(t, "", "check", "--kernel", "drf.share", "--count", "7", "--json")
	if err := json.Unmarshal([]byte(o.stdout), &report); err != nil || report.Version != 1 || report.Kernels[0].Generated != 7 {
		t.Errorf("%v in %s", err, o.stdout)
	}
}

func TestCheckFiles(t *testing.T) {
	withOut := func(out string) string { return strings.Replace(shareCase, "}}}", `}},"out":`+out+"}", 1) }
	schedkern(t, shareCase+withOut(`{"share":0.25,"dominant":"cpu"}`), "check", "-").expect(t, 0, "2 recorded and 0 generated")
	schedkern(t, withOut(`{"share":-1,"dominant":"cpu"}`), "check", "-").expect(t, 1, "(the recorded answer) breaks drf.", "stdin:1")
	schedkern(t, withOut(`{"shore":0.25}`), "check", "-").expect(t, 2, `stdin:1: out: unknown key "shore"`)
	schedkern(t, "\n", "check", "-").expect(t, 2, "nothing was checked")
	schedkern(t, "", "check", "missing.jsonl").expect(t, 2, "missing.jsonl")
	schedkern(t, "", "check", "--exec", "").expect(t, 2, "--exec is empty")
	schedkern(t, "", "fuzz", "--shard", "1").expect(t, 2, "want I/N")
}

func TestCheckNeverPassesOverAnAnswer(t *testing.T) {
	with := func(keys string) string { return strings.Replace(shareCase, "}}}", "}},"+keys+"}", 1) }
	for key, value := range map[string]string{
		"expected": "1", "Output": "{}", "expectedResult": `"x"`, "anyOf": "[]", "out.": "{}", "got": "{}", "error": `"too_large"`,
		"share": "0.5", "my_share": "0.5", "volcano": `{"share":0.5}`, "seen": `[{"error":"x"}]`,
	} {
		schedkern(t, shareCase+with(fmt.Sprintf("%q:%s", key, value)), "check", "-").expect(t, 2, fmt.Sprintf("stdin:2: the key %q looks like an answer", key))
	}
	for _, keys := range []string{`"note":"x","expected_ms":3,"origin":{"host":"a"}`, `"v":1,"law":"drf.share_sign","seed":1,"got":{"share":-1,"dominant":""}`} {
		schedkern(t, with(keys), "check", "-").expect(t, 0, `no "out" in 1 of the 1 recorded`, "no answer of yours was checked")
	}
	schedkern(t, with(`"expected":1`), "eval").expect(t, 0, `"share":0.25`)
}

func TestCheckDoesNotPassOnAFewAnswers(t *testing.T) {
	testenv.Need(t, "python3")
	// This one answers the input of shareCase, and no other.
	script := filepath.Join(t.TempDir(), "picky.py")
	source := `import json, sys
for line in sys.stdin:
    case = json.loads(line)
    known = case.pop("in") == json.loads(sys.argv[1])["in"]
    case["out"] = {"share": 0.25, "dominant": "cpu"} if known else {"error": "unsupported"}
    print(json.dumps(case), flush=True)
`
	if err := os.WriteFile(script, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	check := []string{"check", "-", "--exec", "python3 " + script + " " + shellQuote(shareCase)}
	sameKernel := shareCase + strings.Repeat(`{"kernel":"drf.share","id":"b","in":{}}`+"\n", 100)
	schedkern(t, sameKernel, check...).expect(t, 2, "100 of the 101 cases of drf.share were declined", "unfinished (")
	schedkern(t, sameKernel, append(check, "--allow-declines")...).expect(t, 0, "but 100 of 101 cases were declined")
	otherKernel := shareCase + strings.Repeat(`{"kernel":"drf.job_order","id":"b","in":{}}`+"\n", 100)
	schedkern(t, otherKernel, check...).expect(t, 0, "declined drf.job_order", "but 100 of 101 cases were declined")
}

func TestPythonExample(t *testing.T) {
	testenv.Need(t, "python3")
	command := "python3 " + examples + "drf.py"
	schedkern(t, "", "check", "--kernel", "drf", "--exec", command, "--count", "300").expect(t, 0, "declined drf.namespace_order", "ok (")
	schedkern(t, "", "check", "--kernel", "frag.score", "--exec", command).expect(t, 2, "nothing was checked")
}

func TestJavaExample(t *testing.T) {
	testenv.Need(t, "javac")
	schedkern(t, "", "check", "--kernel", "yarn.compare", "--timeout", "2m", "--count", "300", "--exec", "java "+examples+"YarnCompare.java").
		expect(t, 0, "ok (")
}

func TestThePrintedCommandReplaysAFinding(t *testing.T) {
	testenv.Need(t, "python3")
	source, err := os.ReadFile(examples + "drf.py")
	if err != nil {
		t.Fatal(err)
	}
	script := filepath.Join(t.TempDir(), "slip.py")
	if err := os.WriteFile(script, []byte(strings.Replace(string(source), "ratio > share", "ratio >= share", 1)), 0o666); err != nil {
		t.Fatal(err)
	}
	command := "python3 " + script
	for _, args := range [][]string{{"check"}, {"fuzz", "--count", "50", "--out", t.TempDir()}} {
		o := schedkern(t, "", append(args, "--kernel", "drf.share", "--seed", "5", "--exec", command)...)
		o.expect(t, 1, "of seed 5, shrunk")
		printed := regexp.MustCompile(`case:   (.*)\n.*\n  replay: schedkern (.*) --exec '.*' (.*)`).FindStringSubmatch(o.stdout)
		if printed == nil {
			t.Fatalf("no replay command in\n%s", o.stdout)
		}
		schedkern(t, "", append(strings.Fields(printed[2]+" "+printed[3]), "--exec", command)...).expect(t, 1, printed[1])
	}
}

func TestInterruptEndsAWaitForInput(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	stdin, feed := io.Pipe()
	go func() {
		fmt.Fprint(feed, shareCase)
		interrupt()
	}()
	if status := run(ctx, []string{"check", "-"}, stdin, io.Discard, io.Discard); status != 2 {
		t.Errorf("exit status %d", status)
	}
}

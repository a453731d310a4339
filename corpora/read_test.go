package corpora_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/schedkern/schedkern/corpora"
)

const (
	first  = `{"kernel":"toy.peak","id":"é","in":{"loads":[9007199254740993]},"out":{"peak":1e0}}`
	second = `{"kernel":"toy.peak","id":"b","in":{},"any_of":[{},{"peak":0}],"defect":{"name":"d","out":{}},"v":1,"law":"x"}`
)

func readAll(r io.Reader) (lines []corpora.Line, err error) {
	for line, err := range corpora.Read("f.jsonl", r) {
		if err != nil {
			return lines, err
		}
		lines = append(lines, line)
	}
	return lines, nil
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := first + "\n" + second + "\n"
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
		return text
	}
	for name, text := range map[string]string{
		"clean":            clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":              "\ufeff" + clean,
		"joined with BOMs": "\ufeff" + first + "\n\ufeff" + second,
		"blank lines":      "\n" + first + "\n \t\n" + second + "\n\n",
		"no last line end": strings.TrimSuffix(clean, "\n"),
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
	} {
		lines, err := readAll(strings.NewReader(text))
		var written bytes.Buffer
		for _, line := range lines {
			if err := corpora.Write(&written, line.Case); err != nil {
				t.Fatal(err)
			}
		}
		if err != nil || written.String() != clean {
			t.Errorf("%s: error %v, written back as\n%s", name, err, &written)
		}
	}
}

func TestBadLines(t *testing.T) {
	for line, cause := range map[string]string{
		first[:40]:                           "bad JSON: the line is cut off",
		"hello":                              "bad JSON at byte 1",
		first + first:                        "bad JSON at byte",
		`[1]`:                                "the line: want an object, found a list",
		`{"id":"a"}`:                         `the key "kernel" is missing`,
		`{"kernel":"k","Out":{}}`:            `the key "Out" must be written "out"`,
		`{"kernel":"k","id":7}`:              "id: want text, found a number",
		`{"kernel":"k","in":{"a":1,"a":2}}`:  "in.a: the key appears twice",
		`{"kernel":"k","v":2}`:               "the case is in format version 2",
		`{"kernel":"k","v":1.5}`:             "v: want an integer, found 1.5",
		`{"kernel":"k","any_of":[]}`:         `"any_of" lists no answer`,
		`{"kernel":"k","out":1,"any_of":[]}`: `a case has "out" or "any_of", not both`,
		"{\"kernel\":\"\xe9\"}":              "bad JSON at byte 12: invalid UTF-8",
		`{"kernel":"k","in":` + strings.Repeat("[", 1e6): "bad JSON at byte 10019: exceeded max depth",
	} {
		lines, err := readAll(strings.NewReader(first + "\n\n" + line + "\n" + second))
		if len(lines) != 1 || err == nil || !strings.HasPrefix(err.Error(), "f.jsonl:3: "+cause) {
			t.Errorf("%.60s: %d cases, then %.200v; want 1, then %s", line, len(lines), err, cause)
		}
	}
}

func TestOtherFormsAreNamed(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprintln(w, first)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	const export = "; `kubectl schedkern export`"
	for _, c := range [][2]string{
		{packed.String(), "compressed with gzip"},
		{"\x28\xb5\x2f\xfd\x24", "compressed with zstd"},
		{"\xfd7zXZ\x00\x00", "compressed with zstd, xz"},
		{"PK\x03\x04\x14\n\x00[Content_Types].xml", "a spreadsheet"},
		{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a spreadsheet"},
		{"PK\x03\x04\x14\x00cases.jsonl", "a zip archive"},
		{"a" + strings.Repeat("\x00", 256) + "ustar", "a tar archive"},
		{"{\x00\"\x00", "UTF-16 without"},
		{"{\r\n  \"kernel\": \"k\"\r\n}", "JSON spread over"},
		{"{\"kernel\":\"k\",\n \"in\":{}}", "JSON spread over"},
		{first + "\r" + second, "text whose lines end in CR"},
		{"[" + first + "]", "a JSON array"},
		{"\ufeff\n[\n  " + first + "\n]", "a JSON array"},
		{"{\n    \"apiVersion\": \"v1\",\n", "a dump of Kubernetes objects in JSON" + export},
		{`{"kind":"PodList","apiVersion":"v1","items":[]}`, "a dump of Kubernetes objects in JSON" + export},
		{"apiVersion: v1\nitems:\n", "a dump of Kubernetes objects in YAML" + export},
		{"# nodes\n---\nkind: Node\napiVersion: v1\n", "a dump of Kubernetes objects in YAML" + export},
		{"NAME     STATUS\nnode-1   Ready\n", "what kubectl prints for people" + export},
		{"- kernel: k\n  in: {}\n", "YAML"},
		{"kernel,id,in\n", "a table"},
		{"Our cases\n\n\"kernel\";\"id\"\n", "a table"},
	} {
		if _, err := readAll(strings.NewReader(c[0])); err == nil || !strings.Contains(err.Error(), ": this is "+c[1]) {
			t.Errorf("%.40q: %v, want %s", c[0], err, c[1])
		}
	}
}

func TestLineLimit(t *testing.T) {
	padded := func(length int) io.Reader {
		return strings.NewReader(first + strings.Repeat(" ", length-len(first)) + "\n")
	}
	if lines, err := readAll(padded(corpora.MaxLine)); len(lines) != 1 || err != nil {
		t.Errorf("at the limit: %d cases, error %v", len(lines), err)
	}
	for _, length := range []int{corpora.MaxLine + 1, corpora.MaxLine + 100} {
		if _, err := readAll(padded(length)); err == nil || !strings.Contains(err.Error(), "f.jsonl:1: too large: the line is longer than MaxLine") {
			t.Errorf("%d bytes: error %v", length, err)
		}
	}
}

func TestMemberLimit(t *testing.T) {
	// The x is bad JSON, so that decoding is a quick error.
	for _, start := range []string{`{"any_of":[x`, `{"in":{x`} {
		for members, want := range map[int]string{corpora.MaxMembers: "bad JSON", corpora.MaxMembers + 1: "MaxMembers"} {
			_, err := corpora.Parse([]byte(start + strings.Repeat(",0", members-1)))
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%d members after %s: error %v, want %s", members, start, err, want)
			}
		}
	}
}

func TestMissingBuiltins(t *testing.T) {
	var errs []error
	for _, err := range corpora.Vectors("none") {
		errs = append(errs, err)
	}
	for _, family := range []string{"none", "drf"} {
		_, err := corpora.Workload(family, "none")
		errs = append(errs, err)
	}
	if len(errs) != 3 || slices.Contains(errs, nil) {
		t.Errorf("errors = %v", errs)
	}
}

func ExampleRead() {
	text := `{"kernel":"drf.share","id":"half","in":{"total":{"cpu":2},"allocated":{"cpu":1}}}` + "\n" + `{"kernel":`
	for line, err := range corpora.Read("cases.jsonl", strings.NewReader(text)) {
		if err != nil {
			fmt.Println(err)
			break
		}
		_ = corpora.Write(os.Stdout, corpora.Case{Kernel: line.Kernel, ID: line.ID, Out: []byte(`{"error":"unsupported"}`)})
	}
	// Output:
	// {"kernel":"drf.share","id":"half","out":{"error":"unsupported"}}
	// cases.jsonl:2: bad JSON: the line is cut off
}

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/testcluster"
)

func toYAML(t *testing.T, json string) string {
	text, err := yaml.JSONToYAML([]byte(json))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// padded makes JSON longer than what is read at once.
func padded(json string) string { return "{" + strings.Repeat(" ", 1<<20) + json[1:] }

func TestFormsOfOneClusterGiveOneAnswer(t *testing.T) {
	c := testcluster.Generate(3)
	objects, manifest := slices.Concat(c.Objects, testcluster.Classes()), file(t, toJSON(t, c.Pod))
	answers := func(stdin string, files ...string) (all string) {
		for _, command := range [][]string{{"gpus"}, {"shares"}, {"preempt", "--pod", manifest}} {
			r := plugin(stdin, append(command, files...)...)
			if all += r.stdout; r.status != 0 {
				t.Error(r.stderr)
			}
		}
		return all
	}
	whole := list(t, objects)
	want := answers(whole, "-f", "-")

	var jsonDocuments, yamlDocuments string
	for _, object := range objects {
		jsonDocuments = toJSON(t, object) + "\n" + jsonDocuments
		yamlDocuments += "---\n# a comment\n" + toYAML(t, toJSON(t, object))
	}
	const foreign = "---\n{apiVersion: longhorn.io/v1beta2, kind: Node, metadata: {name: x}, status: {allocatable: {cpu: 999}}}\n---\n"
	for name, text := range map[string]string{
		"JSON": whole, "long JSON": padded(whole), "JSON documents": jsonDocuments, "array": toJSON(t, objects),
		"JSON in YAML": strings.ReplaceAll(jsonDocuments, "\n}\n", "\n}\n---\n"), "YAML": toYAML(t, whole), "YAML documents": yamlDocuments + foreign,
	} {
		windows := strings.ReplaceAll(text, "\n", "\r\n")
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		for encoding, saved := range map[string]string{"UTF-8": text, "CRLF": windows, "mark": "\uFEFF" + text, "UTF-16": utf16} {
			if got := answers("", "-f", file(t, saved)); got != want {
				t.Errorf("%s in %s: got\n%s\nwant\n%s", name, encoding, got, want)
			}
		}
	}
	long := strings.ReplaceAll(toYAML(t, whole), "\n- ", "\n#"+strings.Repeat(" ", 1<<17)+"\n- ")
	if got := answers(long, "-f", "-"); got != want {
		t.Errorf("a YAML list of several batches: got\n%s\nwant\n%s", got, want)
	}
	if got := answers(whole, "-f", file(t, list(t, objects[:9])), "-f", "-"); got != want {
		t.Errorf("overlapping files: got\n%s\nwant\n%s", got, want)
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	whole := list(t, testcluster.Generate(1).Objects[:8])
	for _, text := range []string{whole, strings.TrimSuffix(toYAML(t, whole), "t\n")} {
		for end := len(text) - 1; end > 0; end -= 23 {
			if r := plugin(text[:end], "gpus", "-f", "-"); r.status != 2 {
				t.Fatalf("status %d for a file that ends in %q", r.status, text[max(end-80, 0):end])
			}
		}
	}
}

func TestFolderAndTypedList(t *testing.T) {
	a := ask[gpusAnswer](t, "", "gpus", "-f", filepath.Join("testdata", "folder"))
	if a.Total != 8 || a.Idle != 6 {
		t.Errorf("got %+v", a.usage)
	}
}

func TestBadInput(t *testing.T) {
	whole := list(t, testcluster.Generate(1).Objects)
	good, closed := node("n", "", "", ""), "https://127.0.0.1:"+testcluster.FreePort(t)
	for _, c := range []struct{ input, args, want string }{
		{whole[:len(whole)/2], "gpus -f -", "standard input: the file is cut off"},
		{padded(whole[:len(whole)/2]), "gpus -f -", "cut off"},
		{padded(whole[:len(whole)-1]), "gpus -f -", "cut off"},
		{strings.TrimSuffix(toYAML(t, whole), "kind: List\n"), "gpus -f -", "cut off"},
		{toYAML(t, whole) + toYAML(t, whole), "gpus -f -", `key "apiVersion" already set`},
		{good + "---\nkind: Pod\nmetadata: {name: p}\n", "gpus -f -", `Pod "p": it has no containers`},
		{`{"kind": "NodeList", "metadata": {"continue": "x"}, "items": []}`, "gpus -f -", "one page of a longer list"},
		{"NAME   STATUS   ROLES    AGE   VERSION\nn      Ready    <none>   1d    v1.34.3\n", "gpus -f -", "table output"},
		{"\n", "gpus -f -", "empty"},
		{pod("a/p", "n", "", "", ""), "gpus -f -", "no nodes"},
		{slice("s", "v1", 1, "{name: a}"), "shares -f -", "no nodes"},
		{node("n", "cpu: lots", "", ""), "gpus -f -", `Node "n": /status/allocatable/cpu: "lots" is no quantity`},
		{node("n", "cpu: -1", "", ""), "gpus -f -", "not between 0"},
		{node("n", "cpu: '1e-999999999'", "", ""), "gpus -f -", "exponent"},
		{good + pod("a/p", "n", "", "", "priority: high"), "gpus -f -", `Pod "p": /spec/priority`},
		{good, "preempt -f - --pod a/p", "no such file, and the cluster has no pod a/p"},
		{good, "preempt -f - --pod -", "only one of"},
		{pod("a/p", "", "", "", "priorityClassName: gold"), "preempt -f testdata/folder --pod -", `PriorityClass "gold"`},
		{good, "preempt -f testdata/folder --pod -", "want one object of the kind Pod, found 0"},
		{good, "gpus -f - -o yaml", "want table or json"},
		{"", "gpus -f testdata/missing", "testdata/missing"},
		{"", "gpus", "no current context"},
		{"", "gpus --token x --server " + closed, "cannot list the nodes of " + closed},
	} {
		r := plugin(c.input, strings.Fields(c.args)...)
		if wantText(t, r.stderr, c.want); r.status != 2 || r.stdout != "" {
			t.Errorf("%s: status %d, and output %q", c.want, r.status, r.stdout)
		}
	}
}

// The real control plane's lists are shorter than a page, and it has every API.
func TestServerWithPagesAndOlderAPIs(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch page := r.FormValue("continue"); {
		case r.Method != http.MethodGet || r.FormValue("limit") == "":
			t.Errorf("asked to %s %s", r.Method, r.URL)
		case r.URL.Path == "/api/v1/nodes":
			fmt.Fprintf(w, `{"metadata": {"continue": %q}, "items": [{"metadata": {"name": "n%s"}, "status": {"allocatable": {"nvidia.com/gpu": "4"}}}]}`,
				map[string]string{"": "1", "1": "2"}[page], page)
		case r.URL.Path == "/apis/resource.k8s.io/v1beta1/resourceslices":
			fmt.Fprint(w, `{"items": [{"metadata": {"name": "s"}, "spec": {"driver": "gpu.amd.com", "nodeName": "n", "devices": [{"name": "a"}]}}]}`)
		case r.URL.Path == "/api/v1/pods":
			http.Error(w, "no", http.StatusForbidden)
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	a := ask[gpusAnswer](t, "", "gpus", "--server", server.URL)
	if wantText(t, strings.Join(a.Warnings, "\n"), "may not list pods, so every node looks empty"); a.Total != 13 {
		t.Errorf("got %v GPUs, want 13", a.Total)
	}
}

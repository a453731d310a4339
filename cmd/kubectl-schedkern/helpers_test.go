package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// TestMain keeps every test from the cluster of whoever runs it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"KUBECONFIG": os.DevNull, "KUBERNETES_SERVICE_HOST": ""} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

type result struct {
	status         int
	stdout, stderr string
}

func plugin(stdin string, args ...string) result {
	var stdout, stderr bytes.Buffer
	status := run(args, strings.NewReader(stdin), &stdout, &stderr)
	return result{status, stdout.String(), stderr.String()}
}

// ask runs a command that must succeed, and decodes its JSON.
func ask[T any](t *testing.T, stdin string, args ...string) (answer T) {
	t.Helper()
	r := plugin(stdin, append(args, "-o", "json")...)
	if err := json.Unmarshal([]byte(r.stdout), &answer); r.status != 0 || err != nil {
		t.Fatalf("%q: status %d, %v\n%s", args, r.status, err, r.stderr)
	}
	return answer
}

func file(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func contents(t *testing.T, path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func toJSON[T any](t *testing.T, value T) string {
	data, err := json.MarshalIndent(value, "", "    ")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// list has its keys in kubectl's order.
func list(t *testing.T, objects []metav1.Object) string {
	return `{"apiVersion": "v1", "items": ` + toJSON(t, objects) + `, "kind": "List"}`
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in:\n%s", part, got)
		}
	}
}

// node returns a YAML document. The node has 64 cores and 256Gi, unless its
// resources say otherwise. The other arguments are YAML too.
func node(name, resources, metadata, spec string) string {
	for key, amount := range map[string]string{"cpu:": "64", "memory:": "256Gi", "pods:": "110"} {
		if !strings.Contains(" "+resources, " "+key) {
			resources = key + " " + amount + ", " + resources
		}
	}
	return fmt.Sprintf("---\napiVersion: v1\nkind: Node\nmetadata: {name: %q, %s}\nspec: {%s}\nstatus: {allocatable: {%s}}\n", name, metadata, spec, resources)
}

// pod returns a YAML document, like [node]. The pod runs if it is on a node.
func pod(id, node, limits, metadata, spec string) string {
	namespace, name, _ := strings.Cut(id, "/")
	text := fmt.Sprintf("---\napiVersion: v1\nkind: Pod\nmetadata: {namespace: %q, name: %q, %s}\nspec: {nodeName: %q, containers: [{name: c, resources: {limits: {%s}}}], %s}\n",
		namespace, name, metadata, node, limits, spec)
	if node != "" {
		text += "status: {phase: Running}\n"
	}
	return text
}

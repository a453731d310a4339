package schedkern_test

import (
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

const module = "github.com/schedkern/schedkern/"

// layers runs from the bottom up. A package may import its own layer and those
// below. It belongs to the longest prefix that it has.
var layers = [][]string{
	{"kernels", "internal/exactmath", "internal/ptr", "internal/scratch"},
	{"props", "corpora", "hwprofile", "internal"},
	{"internal/family/catalog", "results", "internal/family", "internal/present/figures"},
	{"bench", "fuzz"},
	{"cmd", "examples"},
}

func layerOf(path string) (layer int) {
	longest := ""
	for i, prefixes := range layers {
		for _, prefix := range prefixes {
			if under(path, prefix) && len(prefix) > len(longest) {
				layer, longest = i, prefix
			}
		}
	}
	return layer
}

func under(path, prefix string) bool {
	return strings.HasPrefix(strings.TrimPrefix(path, module)+"/", prefix+"/")
}

type goPackage struct {
	ImportPath    string
	Imports, Deps []string
	Module        *struct {
		Path, Version, GoVersion string
		Time                     time.Time
	}
}

func packages(t *testing.T) []goPackage { return list(t, "./...") }

func list(t *testing.T, args ...string) (all []goPackage) {
	out, err := exec.Command("go", append([]string{"list", "-json=ImportPath,Imports,Deps,Module"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(strings.NewReader(string(out))); ; {
		var p goPackage
		if err := decoder.Decode(&p); errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			t.Fatal(err)
		}
		all = append(all, p)
	}
}

func TestImportsRunOneWay(t *testing.T) {
	for _, p := range packages(t) {
		for _, imported := range p.Imports {
			if strings.HasPrefix(imported, module) && layerOf(imported) > layerOf(p.ImportPath) {
				t.Errorf("%s imports %s, which is above it", p.ImportPath, imported)
			}
		}
	}
}

// What a scheduler imports must bring in no cgo, plotting or command-line code.
func TestLibrariesStayLight(t *testing.T) {
	allowed := map[string][]string{
		"kernels": {"golang.org/x/sys"},
		"props":   {"golang.org/x/sys", "github.com/google/gofuzz"},
	}
	for _, p := range packages(t) {
		top, _, _ := strings.Cut(strings.TrimPrefix(p.ImportPath, module), "/")
		if allowed[top] == nil || under(p.ImportPath, "props/gopterbridge") {
			continue
		}
		for _, dep := range p.Deps {
			host, _, _ := strings.Cut(dep, "/")
			foreign := strings.Contains(host, ".") && !strings.HasPrefix(dep, module)
			if dep == "runtime/cgo" || (foreign && !slices.ContainsFunc(allowed[top], func(prefix string) bool { return under(dep, prefix) })) {
				t.Errorf("%s brings in %s", p.ImportPath, dep)
			}
		}
	}
}

// An importer's go mod tidy loads the tests of props too. gopter's module graph is
// not pruned, so it alone would add hundreds of lines to their go.sum.
func TestPropsCostsAnImporterFewModules(t *testing.T) {
	allowed := []string{strings.TrimSuffix(module, "/"), "github.com/google/gofuzz", "golang.org/x/sys"}
	for _, p := range list(t, "-deps", "-test", "./props", "./props/draw") {
		if p.Module != nil && !slices.Contains(allowed, p.Module.Path) {
			t.Errorf("props or its tests bring in %s", p.ImportPath)
		}
	}
}

// Each version in go.mod is a floor for importers, whether they compile it or not.
func TestRequirementsStayOld(t *testing.T) {
	const oldestGo = "1.25.0"
	tooNew := time.Date(2026, time.February, 1, 0, 0, 0, 0, time.UTC)
	faults := make(map[string]bool)
	for _, p := range list(t, "-deps", "-test", "./...") {
		switch m := p.Module; {
		case m == nil:
		case m.Version == "" && m.GoVersion != oldestGo:
			faults["go.mod asks for Go "+m.GoVersion+", not "+oldestGo] = true
		case m.Time.After(tooNew):
			faults[m.Path+" "+m.Version+" is newer than January 2026"] = true
		}
	}
	for fault := range faults {
		t.Error(fault)
	}
}

// A reference that used its fast version, or the reverse, would prove nothing.
func TestReferencesStandApart(t *testing.T) {
	isReference := func(path string) bool { return under(path, "kernels") && strings.HasSuffix(path, "ref") }
	for _, p := range packages(t) {
		for _, dep := range p.Deps {
			shared := dep == module+"kernels" || !under(dep, "kernels")
			if under(p.ImportPath, "kernels") && !shared && (isReference(p.ImportPath) || isReference(dep)) {
				t.Errorf("%s depends on %s", p.ImportPath, dep)
			}
		}
	}
}

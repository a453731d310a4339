package fuzz

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/files/atomicfile"
)

// A kind is what findings that probably have one cause share. There are few
// kinds, which keeps a campaign's memory and its shrinking bounded.
type kind struct {
	kernel, law string
	field       string // the key of the answer that is wrong, if known
	wrong       bool
}

var outField = regexp.MustCompile(`^out\.[a-z_]+`)

func kindOf(f *family.Finding) kind {
	return kind{f.Kernel, f.Law.Name, outField.FindString(f.Detail), f.Wrong}
}

// A trove keeps, for each kind of finding, the one from the lowest-numbered
// case. That does not depend on the order in which workers finish.
type trove struct {
	dir  string
	seed uint64

	mu      sync.Mutex
	claimed map[kind]int
	kept    map[kind]keptFinding
	written map[string]bool // the files that this campaign made
}

type keptFinding struct {
	*family.Finding
	number int
}

func newTrove(dir string, seed uint64) (*trove, error) {
	t := &trove{dir: dir, seed: seed, claimed: map[kind]int{}, kept: map[kind]keptFinding{}, written: map[string]bool{}}
	if dir == "" {
		return t, nil
	}
	// Learn now, and not hours later, that findings cannot be saved.
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	probe, err := os.MkdirTemp(dir, ".probe")
	if err != nil {
		return nil, err
	}
	return t, os.Remove(probe)
}

// claim reports whether the case is the lowest-numbered so far to fail in this way.
func (t *trove) claim(raw *family.Finding, number int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if lowest, seen := t.claimed[kindOf(raw)]; seen && lowest < number {
		return false
	}
	t.claimed[kindOf(raw)] = number
	return true
}

// add keeps the shrunk form of a claimed finding, and brings the folder up to date.
func (t *trove) add(raw, shrunk *family.Finding, number int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if old, seen := t.kept[kindOf(raw)]; !seen || number < old.number {
		t.kept[kindOf(raw)] = keptFinding{shrunk, number}
	}
	if t.dir == "" {
		return nil
	}
	superseded := maps.Clone(t.written)
	for _, f := range t.distinct() {
		delete(superseded, f.File)
		if err := t.save(f); err != nil {
			return err
		}
	}
	for file := range superseded {
		delete(t.written, file)
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// distinct returns the shortest finding of each kind, as they are after shrinking.
// Where an answer of a kernel is plainly wrong, it leaves out those that only a
// law's further questions showed, which are harder to read and no news.
func (t *trove) distinct() []Finding {
	kept := slices.SortedFunc(maps.Values(t.kept), func(a, b keptFinding) int {
		return cmp.Or(cmp.Compare(a.Kernel, b.Kernel), cmp.Compare(len(a.In), len(b.In)), bytes.Compare(a.In, b.In), cmp.Compare(a.number, b.number))
	})
	plain := map[string]bool{}
	for _, f := range kept {
		plain[f.Kernel] = plain[f.Kernel] || f.Wrong
	}
	var findings []Finding
	seen := map[kind]bool{}
	for _, f := range kept {
		if seen[kindOf(f.Finding)] || (plain[f.Kernel] && !f.Wrong) {
			continue
		}
		seen[kindOf(f.Finding)] = true
		finding := newFinding(f.Finding)
		finding.Number = &f.number
		if t.dir != "" {
			finding.File = filepath.Join(t.dir, finding.Case().ID+".jsonl")
		}
		findings = append(findings, finding)
	}
	return findings
}

// save leaves alone a file that is there: by its name it holds the same case.
func (t *trove) save(f Finding) error {
	if _, err := os.Stat(f.File); err == nil {
		return nil
	}
	c := f.Case()
	c.V = corpora.Version
	c.Extra = map[string]json.RawMessage{
		"law":  strconv.AppendQuote(nil, f.Law),
		"seed": strconv.AppendUint(nil, t.seed, 10),
	}
	if f.Got != nil {
		c.Extra["got"] = f.Got
	}
	var line bytes.Buffer
	if err := corpora.Write(&line, c); err != nil {
		return err
	}
	t.written[f.File] = true
	return atomicfile.Write(f.File, line.Bytes())
}

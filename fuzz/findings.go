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
	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/family"
)

// A kind is what findings that probably have one cause share. There are few
// kinds, which keeps a campaign's memory and its shrinking bounded.
type kind struct {
	kernel, law string
	field       string // the key of the answer that is wrong, if known
	wrong       bool
}

var outField = regexp.MustCompile(`^out\.[a-z_]+`)

func kindOf(failure engine.Failure) kind {
	f := family.FindingOf(failure.Fault)
	return kind{f.Kernel, f.Law.Name, outField.FindString(f.Detail), f.Wrong}
}

// findings keeps, for each kind of finding, the one from the lowest-numbered
// case. That does not depend on the order in which workers finish.
type findings struct {
	dir  string
	seed uint64

	mu      sync.Mutex
	claimed map[kind]int
	kept    map[kind]engine.Failure
	written map[string]bool // the files that this campaign made
}

func newFindings(dir string, seed uint64) (*findings, error) {
	all := &findings{dir: dir, seed: seed, claimed: map[kind]int{}, kept: map[kind]engine.Failure{}, written: map[string]bool{}}
	if dir == "" {
		return all, nil
	}
	// Learn now, and not hours later, that findings cannot be saved.
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	probe, err := os.MkdirTemp(dir, ".probe")
	if err != nil {
		return nil, err
	}
	return all, os.Remove(probe)
}

// claim reports whether the case is the lowest-numbered so far to fail in this way.
func (all *findings) claim(raw engine.Failure) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	if lowest, seen := all.claimed[kindOf(raw)]; seen && lowest < raw.Number {
		return false
	}
	all.claimed[kindOf(raw)] = raw.Number
	return true
}

// add keeps the shrunk form of a claimed finding, and brings the folder up to date.
func (all *findings) add(raw, shrunk engine.Failure) error {
	all.mu.Lock()
	defer all.mu.Unlock()
	if old, seen := all.kept[kindOf(raw)]; !seen || raw.Number < old.Number {
		all.kept[kindOf(raw)] = shrunk
	}
	if all.dir == "" {
		return nil
	}
	superseded := maps.Clone(all.written)
	for _, f := range all.distinct() {
		delete(superseded, f.File)
		if err := all.save(f); err != nil {
			return err
		}
	}
	for file := range superseded {
		delete(all.written, file)
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// distinct returns the shortest finding of each kind, as they are after shrinking.
// Where an answer of a kernel is plainly wrong, it leaves out those that only a
// law's further questions showed, which are harder to read and no news.
func (all *findings) distinct() []Finding {
	kept := slices.SortedFunc(maps.Values(all.kept), func(a, b engine.Failure) int {
		x, y := family.FindingOf(a.Fault), family.FindingOf(b.Fault)
		return cmp.Or(cmp.Compare(x.Kernel, y.Kernel), cmp.Compare(len(x.In), len(y.In)), bytes.Compare(x.In, y.In), cmp.Compare(a.Number, b.Number))
	})
	plain := map[string]bool{}
	for _, f := range kept {
		k := kindOf(f)
		plain[k.kernel] = plain[k.kernel] || k.wrong
	}
	var distinct []Finding
	seen := map[kind]bool{}
	for _, f := range kept {
		k := kindOf(f)
		if seen[k] || (plain[k.kernel] && !k.wrong) {
			continue
		}
		seen[k] = true
		finding := generatedFinding(f)
		if all.dir != "" {
			finding.File = filepath.Join(all.dir, finding.Case().ID+".jsonl")
		}
		distinct = append(distinct, finding)
	}
	return distinct
}

func (all *findings) save(f Finding) error {
	c := f.Case()
	c.V = corpora.Version
	c.Extra = map[string]json.RawMessage{
		"law":  strconv.AppendQuote(nil, f.Law),
		"seed": strconv.AppendUint(nil, all.seed, 10),
	}
	if f.Got != nil {
		c.Extra["got"] = f.Got
	}
	var line bytes.Buffer
	if err := corpora.Write(&line, c); err != nil {
		return err
	}
	created, err := engine.Keep(f.File, line.Bytes())
	if created {
		all.written[f.File] = true
	}
	return err
}

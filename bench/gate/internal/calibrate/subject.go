package main

import (
	_ "embed" // for the template
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"text/template"
)

//go:embed subject.go.tmpl
var subjectSource string

var subjectTemplate = template.Must(template.New("subject").Parse(subjectSource))

// The bodies that the template defines. Each trial gets a copy of one.
var bodies = []string{"share", "score", "sort", "lookup", "heap", "labels"}

// A change is what a trial does to the work side's copy.
type change struct {
	name        string
	rounds      int // how often the base's operation runs its body
	extraRounds int
	allocates   bool
}

var (
	harmless   = change{name: "harmless", rounds: 20}
	slower10   = change{name: "10% slower", rounds: 20, extraRounds: 2}
	slower5    = change{name: "5% slower", rounds: 20, extraRounds: 1}
	slower3    = change{name: "3% slower", rounds: 33, extraRounds: 1}
	allocation = change{name: "new allocation", rounds: 20, allocates: true}

	changes = []change{harmless, slower10, slower5, slower3, allocation}
)

// The edits that leave a kernel's work as it was. Every trial makes one, on
// top of its change.
var edits = []string{"neighbour", "guard", "data"}

// A subject is one benchmark on one side.
type subject struct {
	ID        int
	Body      string
	Rounds    int
	Edit      string
	Bulk      []struct{} // the size of the edit
	Allocates bool
}

// subjects returns a trial's benchmark before and after its change.
func (t plan) subjects(random *rand.Rand) (before, after subject) {
	before = subject{ID: t.id, Body: t.body, Rounds: t.change.rounds}
	after = before
	after.Rounds += t.change.extraRounds
	after.Allocates = t.change.allocates
	after.Edit, after.Bulk = t.edit, make([]struct{}, 1+random.IntN(9))
	return before, after
}

// writeModule writes one side's source into dir.
func writeModule(dir string, subjects []subject) error {
	var source strings.Builder
	if err := subjectTemplate.Execute(&source, subjects); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module subject\n\ngo 1.24\n"), 0o666); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "subject_test.go"), []byte(source.String()), 0o666)
}

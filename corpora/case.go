// Package corpora reads and writes cases, and carries the built-in ones.
//
// A case is one call of one kernel as a JSON object on one line. The same form
// serves for recorded answers, findings, regression tests, and the requests and
// replies of programs in other languages. docs/cases.md defines it.
package corpora

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/schedkern/schedkern/internal/files/strictjson"
)

// Version is the newest version of the case format. All older ones are read too.
const Version = 1

// A Case is one call of one kernel. A request has no Out, and a reply no In.
type Case struct {
	Kernel string            `json:"kernel"`
	ID     string            `json:"id"`
	In     json.RawMessage   `json:"in,omitzero"`
	Out    json.RawMessage   `json:"out,omitzero"`
	AnyOf  []json.RawMessage `json:"any_of,omitzero"` // in place of Out: every answer that upstream can give
	Defect *Defect           `json:"defect,omitzero"`
	V      int               `json:"v,omitzero"` // the format's version; 0 stands for 1

	// Extra holds any other keys of the line, such as a finding's law and seed.
	Extra map[string]json.RawMessage `json:",inline,embed"` // newer versions of the JSON library say embed
}

// A Defect is upstream's own, wrong answer to a case.
type Defect struct {
	Name string          `json:"name"`
	Out  json.RawMessage `json:"out"`
}

// Answers returns the answers that the case allows: none if it is a request.
func (c Case) Answers() []json.RawMessage {
	if c.Out != nil {
		return []json.RawMessage{c.Out}
	}
	return c.AnyOf
}

// Parse reads one line. It leaves the meaning of In and Out to the kernel.
func Parse(line []byte) (Case, error) {
	if err := checkSize(line); err != nil {
		return Case{}, err
	}
	var c Case
	if err := jsonv2.Unmarshal(line, &c); err != nil {
		return Case{}, strictjson.Explain("", err)
	}
	// Other keys are allowed, but an answer must not be passed over for its spelling.
	for _, key := range slices.Sorted(maps.Keys(c.Extra)) {
		if known := strings.ToLower(key); slices.Contains([]string{"kernel", "id", "in", "out", "any_of", "defect", "v"}, known) {
			return Case{}, fmt.Errorf("the key %q must be written %q", key, known)
		}
	}
	switch {
	case c.V < 0 || c.V > Version:
		return Case{}, fmt.Errorf("the case is in format version %d, and this schedkern reads up to version %d", c.V, Version)
	case c.Kernel == "":
		return Case{}, errors.New(`the key "kernel" is missing`)
	case c.Out != nil && c.AnyOf != nil:
		return Case{}, errors.New(`a case has "out" or "any_of", not both`)
	case c.AnyOf != nil && len(c.AnyOf) == 0:
		return Case{}, errors.New(`"any_of" lists no answer`)
	}
	return c, nil
}

// Write writes the case as one line, in a single call of w.Write.
func Write(w io.Writer, c Case) error {
	const roomForKeys = 256 // so that a huge line is not copied as it grows
	line, err := strictjson.Append(make([]byte, 0, roomForKeys+len(c.ID)+len(c.In)+len(c.Out)), c)
	if err != nil {
		return err
	}
	_, err = w.Write(append(line, '\n'))
	return err
}

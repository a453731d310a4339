package results

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json"

	"github.com/schedkern/schedkern/internal/files/strictjson"
	"github.com/schedkern/schedkern/internal/files/textfile"
)

// jsonVersion changes when a key changes its meaning, not when one is added.
const jsonVersion = 1

// A document is a comparison as stored.
type document struct {
	Version int     `json:"version"`
	Outcome Outcome `json:"outcome"`
	*Comparison
}

// WriteJSON writes the comparison and its outcome as one versioned JSON object.
func (c *Comparison) WriteJSON(w io.Writer) error {
	return strictjson.WriteIndented(w, document{jsonVersion, c.Outcome(), c})
}

// ReadComparison reads what [Comparison.WriteJSON] wrote. Errors start with name.
func ReadComparison(name string, r io.Reader) (*Comparison, error) {
	doc := document{Comparison: new(Comparison)}
	text, err := textfile.ReadAll(r, "MaxFileSize", MaxFileSize)
	if err == nil {
		err = json.Unmarshal([]byte(text), &doc)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if doc.Outcome == "" {
		return nil, fmt.Errorf("%s: not a comparison: it has no outcome", name)
	}
	if doc.Version != jsonVersion {
		return nil, fmt.Errorf("%s: the comparison has version %d, and this program reads version %d", name, doc.Version, jsonVersion)
	}
	return doc.Comparison, nil
}

package fuzz

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/family"
)

var (
	answerName = regexp.MustCompile(`(^|_)(out|output|outcome|answer|ans|expect|expected|expectation|exp|want|wanted|` +
		`got|actual|result|res|response|reply|return|returned|golden|correct|solution|truth|error|any_?of|one_?of)s?(_value|_json)?$`)
	humpInName = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	notInName  = regexp.MustCompile(`[^\pL\pN]+`)
)

func snakeCase(key string) string {
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(humpInName.ReplaceAllString(key, "${1}_$2")), "_"), "_")
}

// misplacedAnswer refuses a case that has no answer, but has another key that is
// named or shaped like one. Its author takes that answer to be checked.
func misplacedAnswer(c corpora.Case, in family.Input) error {
	if len(c.Answers()) > 0 || len(c.Extra) == 0 {
		return nil
	}
	out, _ := in.Eval(family.Reference) // only its keys matter
	outKeys := append(keysOf(out), "error")
	for _, key := range slices.Sorted(maps.Keys(c.Extra)) {
		if key == "got" && c.Extra["law"] != nil {
			continue // the wrong answer of a finding
		}
		name, inner := snakeCase(key), keysOf(c.Extra[key])
		isOfAnswer := func(outKey string) bool {
			return strings.HasSuffix("_"+name, "_"+outKey) || slices.Contains(inner, outKey)
		}
		if answerName.MatchString(name) || slices.ContainsFunc(outKeys, isOfAnswer) {
			return fmt.Errorf(`the key %.80q looks like an answer, but only "out" and "any_of" are checked. `+
				`Put the whole answer under "out"; if this is none, rename or drop the key`, key)
		}
	}
	return nil
}

// keysOf returns the keys of an object, or of the first object of a list.
func keysOf(data json.RawMessage) []string {
	var objects [1]map[string]json.RawMessage
	if json.Unmarshal(data, &objects[0]) != nil {
		_ = json.Unmarshal(data, &objects) // anything else has no keys
	}
	return slices.Collect(maps.Keys(objects[0]))
}

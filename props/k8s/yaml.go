package k8s

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// String returns the objects as YAML for kubectl. It is one List, which unlike a
// stream of documents may be indented, as it is in the log of a test.
func (o Objects) String() string {
	return strings.Join(yamlLines(fields{"apiVersion": "v1", "kind": "List", "items": o.items}), "\n")
}

func yamlLines(value any) (lines []string) {
	switch value := value.(type) {
	case fields:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			inner := yamlLines(value[key])
			switch nested := value[key].(type) {
			case fields:
				if len(nested) > 0 {
					lines = append(append(lines, scalar(key)+":"), indent(inner, "  ")...)
					continue
				}
			case []fields:
				if len(nested) > 0 {
					lines = append(append(lines, scalar(key)+":"), inner...)
					continue
				}
			}
			lines = append(lines, scalar(key)+": "+inner[0])
		}
		if lines == nil {
			return []string{"{}"}
		}
	case []fields:
		for _, item := range value {
			lines = append(lines, indent(yamlLines(item), "- ")...)
		}
		if lines == nil {
			return []string{"[]"}
		}
	default:
		return []string{scalar(value)}
	}
	return lines
}

func indent(lines []string, first string) []string {
	for i, prefix := 0, first; i < len(lines); i, prefix = i+1, "  " {
		lines[i] = prefix + lines[i]
	}
	return lines
}

var (
	plainWord    = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)
	reservedWord = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`)
)

// scalar writes JSON, which is YAML too, for all but the words that need no quotes.
func scalar(value any) string {
	if word, ok := value.(string); ok && plainWord.MatchString(word) && !reservedWord.MatchString(word) {
		return word
	}
	text, _ := json.Marshal(value) // it is a string, a number, a flag or a list of strings
	return string(text)
}

package k8s

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// String returns the objects as YAML for kubectl create. It is one List, which
// unlike a stream of documents may be indented, as it is in the log of a test.
func (o Objects) String() string {
	list := fields{"apiVersion": "v1", "kind": "List"}.with("items", o.items)
	return strings.Join(yamlLines(convert[any](list)), "\n")
}

// yamlLines takes a value as encoding/json decodes it.
func yamlLines(value any) (lines []string) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			inner := yamlLines(value[key])
			if object, _ := value[key].(map[string]any); len(object) > 0 {
				lines = append(append(lines, scalar(key)+":"), indent(inner, "  ")...)
			} else if list, _ := value[key].([]any); len(list) > 0 {
				lines = append(append(lines, scalar(key)+":"), inner...)
			} else {
				lines = append(lines, scalar(key)+": "+inner[0])
			}
		}
	case []any:
		for _, item := range value {
			lines = append(lines, indent(yamlLines(item), "- ")...)
		}
	}
	if lines == nil {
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
	text, _ := json.Marshal(value) // it came from JSON
	return string(text)
}

package replay

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A modelName is the name of a GPU model, split into words for comparison.
type modelName struct {
	text    string
	words   []string // in upper case, without brands
	branded bool     // as a driver's names are: "Tesla T4", "NVIDIA A100-SXM4-80GB"
}

var (
	brand     = regexp.MustCompile(`(^|[ _-])(?:NVIDIA|TESLA|GEFORCE|QUADRO|RTX|GTX)`)
	memoryTag = regexp.MustCompile(`(\d)M(\d\d)$`) // openb writes V100M32 for a V100 of 32 GB
	modelWord = regexp.MustCompile(`[^ _-]+`)
)

func parseModel(text string) modelName {
	upper := memoryTag.ReplaceAllString(strings.ToUpper(text), "$1 ${2}GB")
	return modelName{text, modelWord.FindAllString(brand.ReplaceAllString(upper, " "), -1), brand.MatchString(upper)}
}

// means reports whether a pod that names m accepts a node's model. Letter case,
// brands and the marks between words do not matter. A driver's name also goes by
// a part of its words, if that has the first and any that make it another chip.
func (m modelName) means(node modelName) bool {
	if len(m.words) == 0 || len(node.words) == 0 {
		return strings.EqualFold(m.text, node.text)
	}
	if !node.branded {
		return slices.Equal(m.words, node.words)
	}
	for i, word := range node.words {
		if (i == 0 || word == "TI" || word == "SUPER" || word == "ADA") && !slices.Contains(m.words, word) {
			return false
		}
	}
	return !slices.ContainsFunc(m.words, func(word string) bool { return !slices.Contains(node.words, word) })
}

// A modelIndex rewrites the models that pods name as the cluster's nodes spell them.
type modelIndex struct {
	models   []modelName
	meanings map[string]string // by a pod's name for a model: the nodes' names, with "|" between them
	warnings []string          // one for each name that was rewritten
}

func newModelIndex(c *cluster) *modelIndex {
	index := &modelIndex{meanings: map[string]string{"": ""}}
	for i := range c.models {
		index.models = append(index.models, parseModel(c.models[i].Model()))
	}
	return index
}

// resolve rewrites a list of models. A name that no node answers to stays as it is.
func (x *modelIndex) resolve(list string) string {
	names := strings.Split(list, "|")
	for i, name := range names {
		if _, known := x.meanings[name]; !known {
			x.meanings[name] = x.look(name)
		}
		names[i] = x.meanings[name]
	}
	return strings.Join(names, "|")
}

func (x *modelIndex) look(name string) string {
	var meant []string
	wanted := parseModel(name)
	for _, model := range x.models {
		if wanted.means(model) {
			meant = append(meant, model.text)
		}
	}
	meaning := strings.Join(meant, "|")
	if meant == nil || meaning == name {
		return name
	}
	x.warnings = append(x.warnings, fmt.Sprintf("the pods' GPU model %q is taken to mean the nodes' %q", name, meaning))
	return meaning
}

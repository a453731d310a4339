package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// A Pattern picks things by name, for every flag that takes a GLOB. It is a list
// of globs with commas between them, such as "drf.*,frag.score". The empty
// pattern matches all.
type Pattern struct {
	globs []string
	used  []bool
}

// ParsePattern refuses a malformed glob.
func ParsePattern(text string) (*Pattern, error) {
	if text == "" {
		return &Pattern{}, nil
	}
	globs := strings.Split(text, ",")
	for _, glob := range globs {
		if _, err := path.Match(glob, ""); err != nil {
			return nil, fmt.Errorf("%q: %w", glob, err)
		}
	}
	return &Pattern{globs, make([]bool, len(globs))}, nil
}

// Match reports whether a glob matches name, or is the name of its group, if it has one.
func (p *Pattern) Match(name, group string) bool {
	found := p.globs == nil
	for i, glob := range p.globs {
		if ok, _ := path.Match(glob, name); ok || group != "" && glob == group {
			found, p.used[i] = true, true
		}
	}
	return found
}

// Unused returns the first glob that has matched nothing so far, if there is one.
func (p *Pattern) Unused() (glob string, ok bool) {
	if i := slices.Index(p.used, false); i >= 0 {
		return p.globs[i], true
	}
	return "", false
}

package schedkern_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// filesEndingIn returns the text of each such file of the project, by path.
func filesEndingIn(t *testing.T, extension string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != extension {
			return err
		}
		text, err := os.ReadFile(path)
		files[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

var (
	goBlock     = regexp.MustCompile("(?s)```go\n(.*?)\n```")
	anyCode     = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\pL\d _-]`)
	indentation = regexp.MustCompile(`(?m)^\t+`)
)

func TestGuidesShowCodeThatIsCompiled(t *testing.T) {
	var all strings.Builder
	for _, text := range filesEndingIn(t, ".go") {
		all.WriteString(text)
	}
	code := indentation.ReplaceAllString(all.String(), "")
	pages := filesEndingIn(t, ".md")
	for _, guide := range []string{"README.md", "docs/test-your-scheduler.md", "docs/benchmark-your-scheduler.md", "docs/use-the-kernels.md", "docs/replay.md"} {
		blocks := goBlock.FindAllStringSubmatch(pages[filepath.FromSlash(guide)], -1)
		if len(blocks) == 0 {
			t.Errorf("%s shows no code", guide)
		}
		for _, block := range blocks {
			for piece := range strings.SplitSeq(block[1], "\n\n") {
				if !strings.Contains(code, indentation.ReplaceAllString(piece, "")) {
					t.Errorf("%s shows code that no Go file has:\n%s", guide, piece)
				}
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := filesEndingIn(t, ".md")
	for page, text := range pages {
		for _, match := range link.FindAllStringSubmatch(anyCode.ReplaceAllString(text, ""), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !hasAnchor(pages[target], anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

// hasAnchor follows GitHub's rule for naming a heading.
func hasAnchor(page, anchor string) bool {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		if strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}

package results

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
)

var (
	// Colours, GitLab's erasing of lines, and Jenkins' hidden notes.
	escapes = regexp.MustCompile(`\x1b\[8mha:[^\x1b]*|\x1b\[[\d;]*[mK]`)
	// After the time, GitLab and container runtimes name the stream.
	timestamp = regexp.MustCompile(`^(?:.*\t)?\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[-+][\d:]+) (?:[\da-f]{2}[OE][ +]|std(?:out|err) [FP] )?`)
	// What stands before a line that is surely go test's own is the log's prefix.
	prefixed   = regexp.MustCompile(`^(|.{0,200}?[\s|\]:>])(?:goos: \w+$|` + namePattern + `\s+` + numbersPattern + `)`)
	eventStart = regexp.MustCompile(`\{\s*"(?:Time|Action|ImportPath)"|^\{`)
	digits     = regexp.MustCompile(`\d+`)
	spaces     = regexp.MustCompile(`\s+`)
)

// An unwrapper takes off what a CI log and go test -json put around each line.
type unwrapper struct {
	prefix  *regexp.Regexp // nil if the lines have none
	inJSON  bool           // an event has been seen
	partial string         // output that go test -json has not yet ended with a newline
	running bool           // the last event did not end a package's run
	broken  bool           // a line among the events held only part of one
}

// unwrap returns what the test binary itself printed on a line.
func (u *unwrapper) unwrap(line string) string {
	line = escapes.ReplaceAllString(strings.TrimPrefix(line, "\ufeff"), "")
	line = strings.TrimSpace(timestamp.ReplaceAllString(line, ""))
	if at := eventStart.FindStringIndex(line); at != nil {
		if output, ok := u.decode(line[at[0]:]); ok {
			return output
		}
	}
	if found := prefixed.FindStringSubmatch(line); found != nil {
		u.learn(found[1])
	}
	if u.prefix != nil {
		line = u.prefix.ReplaceAllString(line, "")
	}
	return line
}

// learn expects further prefixes like this one, but with any numbers.
func (u *unwrapper) learn(prefix string) {
	if prefix == "" {
		u.prefix = nil
		return
	}
	pattern := digits.ReplaceAllLiteralString(regexp.QuoteMeta(prefix), `\d+`)
	pattern = "^" + spaces.ReplaceAllLiteralString(pattern, `\s*`) + `\s*`
	if u.prefix == nil || u.prefix.String() != pattern {
		u.prefix, _ = regexp.Compile(pattern) // nil if the prefix is not UTF-8
	}
}

// decode reports whether text is an event of go test -json, and returns the line
// of output that the event completes.
func (u *unwrapper) decode(text string) (string, bool) {
	var event struct{ Action, Test, Output string }
	if json.Unmarshal([]byte(text), &event) != nil || event.Action == "" {
		u.broken = u.broken || u.inJSON
		return "", false
	}
	u.inJSON = true
	if event.Action == "fail" {
		return "FAIL", true
	}
	u.running = event.Test != "" || event.Action != "pass" && event.Action != "skip"
	u.partial += event.Output
	if !strings.HasSuffix(u.partial, "\n") {
		return "", true
	}
	line := strings.TrimSpace(u.partial)
	u.partial = ""
	return line, true
}

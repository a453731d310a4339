package results

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
)

const (
	// A name is what go test accepts as one: "Benchmarking" is a log line.
	namePattern = `Benchmark(?:[^\s\p{Ll}]\S*)?`
	// The numbers are the iteration count, the first value and its unit.
	numbersPattern = `\d+\s+[-+]?(?:[\d.]+(?:[eE][-+]?\d+)?|NaN|Inf)\s+\S+`
	signalPattern  = `(?:interrupt|killed|terminated|hangup|quit|abort|segmentation fault|bus error|broken pipe|illegal instruction)`
)

var (
	timestamp = regexp.MustCompile(`^(?:.*\t)?\d{4}-\d\d-\d\dT[\d:.]+Z `) // of a CI log
	failure   = regexp.MustCompile(`--- FAIL|^FAIL(?:\s|$)|^(?:Benchmark\S*\s+)?(?:\^C)?(?:panic: |fatal error: |signal: ` + signalPattern + `)`)
	colour    = regexp.MustCompile(`\x1b\[[\d;]*m`)
	// A killed run's output ends with a name, or part of the way through a unit.
	cutOff      = regexp.MustCompile(`^` + namePattern + `(?:[ \t]*|\s.*\s(?:(?:ns|B|allocs)(?:/o?)?|n|a|al|all|allo|alloc))$`)
	wholeResult = regexp.MustCompile(`^` + namePattern + `\s+` + numbersPattern)
	// The testing package prints a name and a tab, runs the benchmark, and
	// prints the numbers. Whatever the benchmark prints lands around the name.
	nameThenTab = regexp.MustCompile(`(` + namePattern + `) *\t`)
	lateNumbers = regexp.MustCompile(`\d+\t *[\d.]+ ns/op.*|^` + numbersPattern + `/op.*`)
	// A damaged result is not to be mistaken for a log line.
	damaged    = regexp.MustCompile(`^` + namePattern + `\s+\d[\d.,]*(?:\s.*/op|[\s\d.]*$)`)
	configLine = regexp.MustCompile(`^\p{Ll}[^\s\p{Lu}:]*:(?:\s.{0,1000})?$`)
)

// A sieve picks results and configuration out of a benchmark run's output.
type sieve struct {
	file    string
	line    int
	partial string // output that go test -json has not yet ended with a newline
	name    string // a benchmark whose numbers are yet to come
	damage  error  // what is wrong with that name's line, if they never do
	clean   strings.Builder
}

// sift rewrites text in the strict benchmark format. Results keep their line
// numbers, so that later errors point into the original.
func sift(text, file string) (string, error) {
	s := sieve{file: file}
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		s.line++
		if err := s.take(s.unwrap(line)); err != nil {
			return "", err
		}
		s.clean.WriteByte('\n')
	}
	if last := text[strings.LastIndexAny(text, "\r\n")+1:]; s.damage == nil && cutOff.MatchString(last) {
		return "", fmt.Errorf("%s:%d: the file is cut off: %.200q", file, s.line, last)
	}
	return s.clean.String(), s.damage
}

// unwrap returns what the test binary itself printed on a line.
func (s *sieve) unwrap(line string) string {
	line = colour.ReplaceAllString(strings.TrimPrefix(line, "\ufeff"), "")
	line = strings.TrimSpace(timestamp.ReplaceAllString(line, ""))
	var event struct{ Action, Output string }
	if !strings.HasPrefix(line, "{") || json.Unmarshal([]byte(line), &event) != nil || event.Action == "" {
		return line
	}
	s.partial += event.Output
	if !strings.HasSuffix(s.partial, "\n") {
		return ""
	}
	line, s.partial = s.partial, ""
	return strings.TrimSpace(line)
}

// take copies what matters of one line.
func (s *sieve) take(line string) error {
	if failure.MatchString(line) {
		return fmt.Errorf("%s:%d: %w: %.200q", s.file, s.line, ErrFailed, line)
	}
	if !wholeResult.MatchString(line) {
		return s.takePiece(line)
	}
	s.clean.WriteString(line)
	s.name = ""
	return s.damage
}

// takePiece handles a line that is not a whole result, but may be part of one.
func (s *sieve) takePiece(line string) error {
	named := nameThenTab.FindStringSubmatch(line + "\t") // trimming may have taken the tab
	isDamaged := damaged.MatchString(line)
	if (named != nil || isDamaged) && s.damage != nil {
		return s.damage
	}
	if isDamaged {
		s.name = strings.Fields(line)[0]
		s.damage = fmt.Errorf("%s:%d: cannot read the result %.200q", s.file, s.line, line)
		return nil
	}
	if named != nil {
		s.name = named[1]
	}
	if numbers := lateNumbers.FindString(line); numbers != "" && s.name != "" {
		s.clean.WriteString(s.name + " " + numbers)
		s.name, s.damage = "", nil
	} else if configLine.MatchString(line) {
		s.clean.WriteString(line)
	}
	return nil
}

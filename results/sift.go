package results

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

const (
	// A name is what go test accepts as one: "Benchmarking" is a log line.
	namePattern = `Benchmark(?:[^\s\p{Ll}]\S*)?`
	// The numbers are the iteration count, the first value and its unit.
	numbersPattern = `\d+\s+[-+]?(?:[\d.]+(?:[eE][-+]?\d+)?|NaN|Inf)\s+\S+`
	signalPattern  = `(?:interrupt|killed|terminated|hangup|quit|abort|segmentation fault|bus error|broken pipe|illegal instruction)`
)

var (
	// These are whole lines of go test: "FAIL to place a pod" is a log line.
	failure = regexp.MustCompile(`--- FAIL(?::|$)|^FAIL(?:\t\S+)?$|\bFAIL\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])$`)
	success = regexp.MustCompile(`^PASS$|^ok\s+\S+\s+(?:[\d.]+s|\(cached\))`)
	crash   = regexp.MustCompile(`^(?:Benchmark\S*\s+)?(?:\^C)?(?:(?:panic|fatal error):(?: |$)|signal: ` + signalPattern + `)`)
	stack   = regexp.MustCompile(`^goroutine \d+ .*\]:$|^exit status \d+$`)
	// A killed run's output ends with a name, or part of the way through a unit.
	cutOff      = regexp.MustCompile(`^` + namePattern + `(?:[ \t]*|\s.*\s(?:(?:ns|B|allocs)(?:/o?)?|n|a|al|all|allo|alloc))$`)
	wholeResult = regexp.MustCompile(`^` + namePattern + `\s+` + numbersPattern)
	// The testing package prints a name and a tab, runs the benchmark, and
	// prints the numbers. Whatever the benchmark prints lands around the name.
	nameThenTab = regexp.MustCompile(`(` + namePattern + `) *\t`)
	lateNumbers = regexp.MustCompile(`\d+\t *[\d.]+ ns/op.*|^` + numbersPattern + `/(?:op|s\b).*|^\d+\t *-?[\d.]+ \S.*`)
	// A damaged result is not to be mistaken for a log line.
	damaged    = regexp.MustCompile(`^` + namePattern + `\s+\d[\d.,]*(?:\s.*/op|[\s\d.]*$)`)
	unitLine   = regexp.MustCompile(`\bUnit\s+\S+(?:\s+\w+=\S*)*\s+(?:better|assume)=\S*(?:\s+\w+=\S*)*$`)
	configLine = regexp.MustCompile(`^\p{Ll}[^\s\p{Lu}:]*:(?:\s.{0,1000})?$`)
)

// runKey is a configuration key that the sieve adds, to tell one run of go test
// from the next. No line of a file can set it, as the sieve drops those that try.
const runKey = "schedkern-run"

// A sieve picks results and configuration out of a benchmark run's output.
type sieve struct {
	unwrapper
	file     string
	line     int
	previous string // the line before
	name     string // a benchmark whose numbers are yet to come
	damage   error  // what is wrong with that name's line, if they never do
	crash    error  // a line that reads like a crash, unless the run goes on to pass
	survived bool   // a result has come since that line
	pkg      string // what the header of the run in progress names
	inHeader bool   // only configuration has come since that header
	clean    strings.Builder
}

// sift rewrites text in the strict benchmark format. Results keep their line
// numbers, so that later errors point into the original.
func sift(text, file string) (string, error) {
	s := sieve{file: file}
	for raw := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		s.line++
		line := s.unwrap(raw)
		if s.broken {
			return "", fmt.Errorf("%s:%d: the output of go test -json is cut off: %.200q", file, s.line, line)
		}
		if err := s.take(line); err != nil {
			return "", err
		}
		s.clean.WriteByte('\n')
		s.previous = cmp.Or(line, s.previous)
		if !strings.HasSuffix(raw, "\n") && s.damage == nil && s.crash == nil && cutOff.MatchString(line) {
			return "", fmt.Errorf("%s:%d: the file is cut off: %.200q", file, s.line, line)
		}
	}
	if s.crash == nil && (s.partial != "" || s.running && s.pkg != "") {
		return "", fmt.Errorf("%s:%d: the output of go test -json is cut off before the run ends", file, s.line)
	}
	return s.clean.String(), cmp.Or(s.crash, s.damage)
}

// take copies what matters of one line.
func (s *sieve) take(line string) error {
	if s.inHeader && !configLine.MatchString(line) {
		s.inHeader = false
		if line == "" && !s.inJSON { // as tools write, which name further packages with no header
			s.pkg = ""
		}
	}
	switch {
	case failure.MatchString(line), s.crash != nil && stack.MatchString(line):
		return cmp.Or(s.crash, s.failed(line))
	case crash.MatchString(line):
		s.crash, s.survived = cmp.Or(s.crash, s.failed(line)), false
		if named := nameThenTab.FindStringSubmatch(line); named != nil {
			s.name = named[1]
		}
		return nil
	case success.MatchString(line):
		if s.survived {
			s.crash = nil
		}
		s.pkg = ""
		fmt.Fprintf(&s.clean, "%s: %d", runKey, s.line)
		return s.crash
	case wholeResult.MatchString(line):
		s.clean.WriteString(line)
		s.name, s.survived = "", true
		return s.damage
	}
	return s.takePiece(line)
}

func (s *sieve) failed(line string) error {
	return fmt.Errorf("%s:%d: %w: %.200q", s.file, s.line, ErrFailed, line)
}

// takeConfig copies a "key: value" line, unless it is a benchmark's log line that
// would move the results after it to another package.
func (s *sieve) takeConfig(line string) {
	key, value, _ := strings.Cut(line, ":")
	value = strings.TrimSpace(value)
	host, _, _ := strings.Cut(s.pkg, "/")
	switch {
	case key == runKey:
		return
	case key != "pkg":
	case strings.HasPrefix(s.previous, "goos:"), strings.HasPrefix(s.previous, "goarch:"):
		s.pkg, s.inHeader = value, true
	case s.pkg != "" && (!strings.HasPrefix(value, host+"/") || strings.Contains(value, " ")):
		return
	}
	s.clean.WriteString(line)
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
		s.name, s.damage, s.survived = "", nil, true
	} else if unit := unitLine.FindString(line); unit != "" {
		s.clean.WriteString(unit)
	} else if configLine.MatchString(line) {
		s.takeConfig(line)
	}
	return nil
}

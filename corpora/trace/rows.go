package trace

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/schedkern/schedkern/internal/files/textfile"
	"github.com/schedkern/schedkern/kernels"
)

// Limits on the text of a list, in bytes.
const (
	MaxFileSize = 256 << 20
	MaxLine     = 1 << 20
)

// A sheet is a list whose header has been found.
type sheet struct {
	layout
	header
	file     string
	body     string // from the header on
	notation notation
}

// A row is one line of a sheet. Its methods keep the first error for later.
type row struct {
	*sheet
	cells []string
	line  int
	width int // of the first row
	err   error
}

// readRows returns an item for each row, and the titles of the columns that l lacks.
func readRows[T any](file string, r io.Reader, l layout, convert func(*row) (T, error)) (items []T, ignored []string, err error) {
	s, err := openSheet(file, r, l)
	if err != nil {
		return nil, nil, err
	}
	lines := map[string]int{}
	err = s.eachRow(func(r *row) error {
		item, err := convert(r)
		if bad := (*columnError)(nil); errors.As(err, &bad) {
			r.fail(bad.column, bad.cause)
		}
		if first, repeated := lines[r.name()]; repeated {
			r.fail(l.name, fmt.Errorf("%.80q is on line %d too", r.name(), first))
		}
		lines[r.name()] = r.line
		items = append(items, item)
		return r.err
	})
	if err == nil && len(items) == 0 {
		err = fmt.Errorf("%s:%d: there is no row under the header", file, s.line)
	}
	if err != nil {
		return nil, nil, err
	}
	return items, slices.DeleteFunc(s.titles, func(title string) bool { return title == "" || slices.Contains(l.all(), title) }), nil
}

// readText returns the text with "\n" for every kind of line end.
func readText(file string, r io.Reader) (string, error) {
	text, err := textfile.ReadAll(r, "MaxFileSize", MaxFileSize)
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	number := 0
	for line := range strings.SplitSeq(text, "\n") {
		if number++; len(line) > MaxLine {
			return "", fmt.Errorf("%s:%d: %w: the line is longer than MaxLine (%d MiB)", file, number, kernels.ErrTooLarge, MaxLine>>20)
		}
	}
	return text, nil
}

func openSheet(file string, r io.Reader, l layout) (*sheet, error) {
	text, err := readText(file, r)
	if err != nil {
		return nil, err
	}
	h, err := findHeader(file, text, l)
	if err != nil {
		return nil, err
	}
	s := &sheet{layout: l, header: h, file: file, body: text[h.offset:]}
	// Where commas part the cells, the decimal mark is a point.
	s.notation.commaGroups = h.separator == ','
	return s, s.eachRow(func(r *row) error {
		for _, column := range l.numbers {
			s.notation.learn(r.cell(column))
		}
		return nil
	})
}

// eachRow visits the rows that are neither empty nor a remark, with their cells trimmed.
func (s *sheet) eachRow(visit func(*row) error) error {
	reader := newReader(s.body, s.separator)
	_, _ = reader.Read() // the header
	r := &row{sheet: s}
	for count := 0; ; {
		cells, err := reader.Read()
		if syntax := (*csv.ParseError)(nil); errors.As(err, &syntax) {
			return fmt.Errorf("%s:%d: column %d: %w", s.file, s.line-1+syntax.StartLine, len(cells)+1, syntax.Err)
		} else if err != nil {
			return nil //nolint:nilerr // text in memory can only end
		}
		used := 0
		for i := range cells {
			if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
				used = i + 1
			}
		}
		if used == 0 || len(cells) == 1 && isComment(cells[0]) {
			continue
		}
		line, _ := reader.FieldPos(0)
		r.cells, r.line = cells, s.line-1+line
		r.width = cmp.Or(r.width, len(cells))
		if count++; count > s.maxRows {
			return fmt.Errorf("%s:%d: %w: more than %s (%d) rows", s.file, r.line, kernels.ErrTooLarge, s.maxRowsName, s.maxRows)
		}
		if err := cmp.Or(r.checkComment(), r.checkWidth(used), visit(r)); err != nil {
			return err
		}
	}
}

func isComment(cell string) bool {
	return (strings.HasPrefix(cell, "#") || strings.HasPrefix(cell, "//")) && !isMissing(cell)
}

// checkComment refuses a row that may be commented out, or may only have an odd name.
func (r *row) checkComment() error {
	for _, i := range []int{0, slices.Index(r.titles, r.layout.name)} {
		if i < len(r.cells) && isComment(r.cells[i]) {
			return fmt.Errorf("%s:%d: column %d: %.80q looks commented out; delete the row, or the mark before it", r.file, r.line, i+1, r.cells[i])
		}
	}
	return nil
}

// checkWidth refuses a row whose cells may not be under their titles.
func (r *row) checkWidth(used int) error {
	titled := len(r.titles)
	for r.titles[titled-1] == "" {
		titled--
	}
	switch {
	// Empty cells past the header are harmless only if every row has them.
	case used > len(r.titles), len(r.cells) != r.width && len(r.cells) > len(r.titles):
		return fmt.Errorf("%s:%d: column %d: the header has only %d columns; does a cell hold an unquoted %q?",
			r.file, r.line, len(r.cells), len(r.titles), r.separator)
	case len(r.cells) != r.width && r.width > len(r.titles):
		return fmt.Errorf("%s:%d: column %d: the rows above are wider than this one and the header; does a cell hold an unquoted %q?",
			r.file, r.line, len(r.cells)+1, r.separator)
	case len(r.cells) < titled:
		return fmt.Errorf("%s:%d: column %d (%s): the row ends before it; is the line cut off?",
			r.file, r.line, len(r.cells)+1, r.titles[len(r.cells)])
	}
	return nil
}

func (r *row) fail(column string, cause error) {
	if r.err == nil {
		r.err = fmt.Errorf("%s:%d: column %d (%s): %w", r.file, r.line, slices.Index(r.titles, column)+1, column, cause)
	}
}

func (r *row) cell(column string) string {
	if i := slices.Index(r.titles, column); 0 <= i && i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

func isOneOf(cell string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(cell, word) })
}

func isMissing(cell string) bool {
	return isOneOf(cell, "nan", "na", "n/a", "#n/a", "<na>", "none", "<none>", "null", `\N`)
}

// isSums reports whether a name is the label of a row of sums, such as "Total:" or
// "T4 subtotal". Words that a hyphen, dot or underscore joins, as in "sum-7", are a name.
func isSums(name string) bool {
	const joiners = "-_."
	parts := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(joiners, r)
	}
	for word := range strings.FieldsFuncSeq(name, parts) {
		if isOneOf(strings.Trim(word, joiners), "total", "totals", "subtotal", "sub-total", "grand-total", "grand_total", "sum", "sums", "average") {
			return true
		}
	}
	return false
}

// text reads the words that data tools write for a missing value as empty.
func (r *row) text(column string) string {
	cell := r.cell(column)
	if isMissing(cell) {
		return ""
	}
	// pandas writes the model 4090 as 4090.0 in a column that has blanks.
	if digits, ok := strings.CutSuffix(cell, ".0"); ok && digits == onlyDigits(digits) {
		return digits
	}
	return cell
}

func (r *row) name() string {
	column := r.layout.name
	cell := r.cell(column)
	if cell == "" {
		r.fail(column, errors.New("the name is empty"))
	} else if isSums(cell) {
		r.fail(column, fmt.Errorf("%.80q looks like a row of sums; delete or rename it", cell))
	}
	return cell
}

func (r *row) number(column string) int64 {
	n, err := r.notation.parse(r.cell(column))
	if err != nil {
		r.fail(column, err)
	}
	return n
}

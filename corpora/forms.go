package corpora

import (
	"errors"
	"regexp"
)

const (
	oneALine     = "cases are JSON objects, one on each line"
	exportACase  = "`kubectl schedkern export` makes cases from a cluster"
	bytesToJudge = 4096
)

// otherForms has what people bring in place of a case file, by how it begins, and
// the way out. The first match counts.
var otherForms = []struct {
	start string // a regular expression, in which a dot also matches a byte that is not UTF-8
	is    string
}{
	{`\x1f.\x08`, "compressed with gzip; unpack it, or pipe it in: `gzip -dc FILE | schedkern check -`"},
	{`\(./.|.7zXZ\x00|BZh\d`, "compressed with zstd, xz or bzip2; unpack it first"},
	{`PK\x03\x04.*(Content_Types|xl/|_rels/|docProps/|spreadsheet)|..\x11.{1,3}\x1a`, "a spreadsheet or another office file; " + oneALine + ", so write one for each row"},
	{`PK\x03\x04`, "a zip archive or a spreadsheet; " + oneALine + ", so unpack or convert it"},
	{`.{1,257}\x00ustar`, "a tar archive; unpack it first"},
	{`\{\x00|\x00\{`, "UTF-16 without a byte order mark; save it as UTF-8"},
	{`\{[^\n]*\}\r+\{`, "text whose lines end in CR alone; save it with LF or CRLF"},
	{`[\s\[]*\{\s*("kind"[^,]*,\s*)?"apiVersion"`, "a dump of Kubernetes objects in JSON; " + exportACase},
	{`([^{].*\n)?[- ]*apiVersion:`, "a dump of Kubernetes objects in YAML; " + exportACase},
	{`(NAMESPACE +)?NAME  +[A-Z]|Name:  +\S`, "what kubectl prints for people; " + exportACase},
	{`\s*\[\s*([{\]]|$)`, "a JSON array; " + oneALine + ", which `jq -c '.[]' FILE` makes of it"},
	{`\s*\{[^\n]*[{\[,:]\s*\n[ \t"]|\s*\{\s*\n`, "JSON spread over several lines; " + oneALine + ", which `jq -c . FILE` makes of it"},
	{`---|(- +)?\w+:\s`, "YAML; " + oneALine + ", which `yq -o=json -I=0 FILE` makes of it"},
	{`([^{\[\n][^\n]*\n\s*)??"?[\pL_][\pL\d_ .-]*"?[,;\t]`, "a table, such as CSV; " + oneALine + ", so write one for each row. A list of nodes or pods is for `schedkern replay`"},
}

// otherForm says what text is, given that its first line is no case. It returns nil if it cannot tell.
func otherForm(text []byte) error {
	for _, form := range otherForms {
		if regexp.MustCompile(`(?s)^\x{feff}?(` + form.start + `)`).Match(text[:min(len(text), bytesToJudge)]) {
			return errors.New("this is " + form.is)
		}
	}
	return nil
}

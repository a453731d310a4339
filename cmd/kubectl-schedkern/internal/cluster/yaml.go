package cluster

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// batchSize is how much of a YAML list is parsed at once. Parsing takes over 30
// times the text's size in memory.
const batchSize = 1 << 20

func (o *objects) readYAML(text *bufio.Reader) error {
	documents := utilyaml.NewYAMLReader(text)
	for number := 1; ; number++ {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, part := range splitList(document) {
			if err := o.readDocument(part); err != nil {
				return fmt.Errorf("document %d: %w", number, err)
			}
		}
	}
}

// splitList cuts batches of items out of a long list as kubectl writes it. The
// first part is what remains of the document.
func splitList(document []byte) [][]byte {
	var batches [][]byte
	var first, start, offset int // where the items begin, the open batch begins, and the line begins
	for line := range bytes.Lines(document) {
		isItem := bytes.HasPrefix(line, []byte("- "))
		switch {
		case first == 0 && string(bytes.TrimRight(line, "\r\n")) == "items:":
			first, start = offset+len(line), offset+len(line)
		case first > 0 && isItem && offset-start >= batchSize:
			batches, start = append(batches, document[start:offset]), offset
		}
		if offset += len(line); first > 0 && offset > first && !isItem && !bytes.ContainsAny(line[:1], " #\r\n") {
			break
		}
	}
	return append([][]byte{append(document[:first:first], document[start:]...)}, batches...)
}

// readDocument refuses a repeated key. Otherwise, of two dumps with no "---"
// between them, the first would be lost.
func (o *objects) readDocument(document []byte) error {
	data, err := yaml.YAMLToJSONStrict(document)
	if err != nil {
		return fmt.Errorf("%.200s; %s, with --- between YAML documents", err.Error(), wantObjects)
	}
	if string(data) == "null" { // only comments
		return nil
	}
	return o.readJSON(bytes.NewReader(data))
}

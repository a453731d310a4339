package cluster

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/cli-runtime/pkg/resource"

	"github.com/schedkern/schedkern/internal/files/textfile"
)

// ReadFiles reads a cluster from files and folders, as kubectl's -f names them.
// The name "-" stands for stdin.
func ReadFiles(files resource.FilenameOptions, stdin io.Reader) (*Cluster, error) {
	o := newObjects()
	for _, name := range files.Filenames {
		if err := o.readPath(name, files.Recursive, stdin); err != nil {
			return nil, err
		}
	}
	return o.link()
}

// ReadPod reads the one pod of a file, for [Cluster.Admit] to complete. If the
// pod names no namespace, it gets the given one.
func ReadPod(name, namespace string, stdin io.Reader) (*Pod, error) {
	o := newObjects()
	o.namespace = namespace
	if err := o.readPath(name, false, stdin); err != nil {
		return nil, err
	}
	if len(o.pods) != 1 {
		return nil, fmt.Errorf("%s: want one object of the kind Pod, found %d", name, len(o.pods))
	}
	return byName(o.pods)[0], nil
}

func (o *objects) readPath(name string, recursive bool, stdin io.Reader) error {
	if name == "-" {
		return o.readFile("standard input", stdin)
	}
	visitors, err := resource.ExpandPathsToFileVisitors(nil, name, recursive, resource.FileExtensions, nil)
	if err != nil {
		return err
	}
	if len(visitors) == 0 {
		return fmt.Errorf("%s: the folder has no file that ends in one of %v", name, resource.FileExtensions)
	}
	for _, visitor := range visitors {
		// A visitor would decode a whole list at once, in many times the file's size.
		f, err := os.Open(visitor.(*resource.FileVisitor).Path)
		if err != nil {
			return err
		}
		if err := errors.Join(o.readFile(f.Name(), f), f.Close()); err != nil {
			return err
		}
	}
	return nil
}

// bufferSize is also how much of a file is looked at to tell JSON from YAML.
const bufferSize = 1 << 20

func (o *objects) readFile(name string, r io.Reader) error {
	text := bufio.NewReaderSize(textfile.NewReader(bufio.NewReaderSize(r, bufferSize)), bufferSize)
	head, err := text.Peek(bufferSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
	case len(bytes.TrimSpace(head)) == 0:
		err = errors.New("the file is empty")
	case utilyaml.IsJSONBuffer(head) && !bytes.Contains(head, []byte("\n---")):
		err = o.readJSON(text)
	default:
		err = o.readYAML(text)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%s: the file is cut off: %w", name, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

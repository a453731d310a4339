package main

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/schedkern/schedkern/internal/files/atomicfile"
)

// save puts what write writes into a file, whole or not at all. An empty path
// is a flag that was not given.
func save(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var b bytes.Buffer
	if err := write(&b); err != nil {
		return err
	}
	return atomicfile.Write(path, b.Bytes())
}

// checkOutputs finds out, before any long work, whether [save] would fail on a
// path or destroy one of the inputs.
func checkOutputs(inputs []string, paths ...string) error {
	for _, path := range paths {
		if path == "" {
			continue
		}
		if err := atomicfile.Check(path); err != nil {
			return err
		}
		target, _ := os.Stat(path)
		for _, input := range inputs {
			if source, err := os.Stat(input); err == nil && source.Mode().IsRegular() && os.SameFile(source, target) {
				return fmt.Errorf("%s is an input, and would be overwritten", path)
			}
		}
	}
	return nil
}

package main

import (
	"context"
	"io"
	"iter"
	"os"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/fuzz"
)

// openCaseFiles opens the files that the arguments name. "-" is standard input.
func openCaseFiles(args []string, stdin io.Reader) (files []fuzz.File, closeAll func(), err error) {
	var opened []*os.File
	closeAll = func() {
		for _, f := range opened {
			_ = f.Close() // only read
		}
	}
	for _, name := range args {
		if name == "-" {
			files = append(files, fuzz.File{Name: "stdin", Text: stdin})
			continue
		}
		f, err := os.Open(name)
		if err != nil {
			closeAll()
			return nil, nil, err
		}
		opened, files = append(opened, f), append(files, fuzz.File{Name: name, Text: f})
	}
	return files, closeAll, nil
}

// casesOf yields the cases of each file in turn.
func casesOf(files []fuzz.File) iter.Seq2[corpora.Line, error] {
	return func(yield func(corpora.Line, error) bool) {
		for _, f := range files {
			for line, err := range corpora.Read(f.Name, f.Text) {
				if !yield(line, err) {
					return
				}
			}
		}
	}
}

// untilInterrupted waits for work that reads. An interrupt cannot end a read, so
// it leaves the work behind.
func untilInterrupted(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// interruptible returns a reader that ends with ctx, for work that must not be
// left behind because it has processes to end.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	reader, writer := io.Pipe()
	go func() {
		writer.CloseWithError(untilInterrupted(ctx, func() error {
			_, err := io.Copy(writer, r)
			return err
		}))
	}()
	return reader
}

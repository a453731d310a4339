package fuzz_test

import (
	"fmt"
	"io"
	"log"
	"os"
	"testing"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/catalog"
)

// The test binary doubles as the program behind Exec.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "serve" {
		if err := serve(os.Args[2], os.Args[3:]); err != nil {
			log.Fatal(err)
		}
		return
	}
	os.Exit(m.Run())
}

// server returns the command of a program that makes the named slip, or none.
func server(slip string) string { return fmt.Sprintf("%q serve %q", os.Args[0], slip) }

// serve answers with the reference, after the slip has had its way with the
// input. It appends each input to the logs.
func serve(slip string, logs []string) error {
	seen := io.Discard
	for _, name := range logs {
		f, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
		if err != nil {
			return err
		}
		seen = f
	}
	for line, err := range corpora.Read("stdin", os.Stdin) {
		if err != nil {
			return err
		}
		fmt.Fprintf(seen, "%s\n", line.In)
		if slip != "" {
			line.In = misread(line.In, slips[slip].misreading)
		}
		_, in, err := catalog.Parse(line)
		if err != nil {
			return err
		}
		out, _ := in.Eval(family.Reference)
		if err := corpora.Write(os.Stdout, corpora.Case{Kernel: line.Kernel, ID: line.ID, Out: out}); err != nil {
			return err
		}
	}
	return nil
}

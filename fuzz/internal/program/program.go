// Package program puts cases to a program in any language, a line at a time.
package program

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/proc"
)

// grace is how long a program has to exit by itself once its work is over.
const grace = 2 * time.Second

// A Program is a running command. It is for one goroutine at a time.
type Program struct {
	command string
	timeout time.Duration
	ctx     context.Context // the life of the process

	cmd     *exec.Cmd
	stdin   io.WriteCloser
	stdout  *os.File
	stderr  tail
	lines   chan []byte   // closed at the end of the output
	readErr error         // set before lines is closed
	exited  chan struct{} // closed once cmd.ProcessState is set
	asked   int
}

// Start has the shell run command. The program is killed when ctx ends, and
// fails if it takes longer than timeout over one reply.
func Start(ctx context.Context, command string, timeout time.Duration) (*Program, error) {
	p := &Program{command: command, timeout: timeout, ctx: ctx, lines: make(chan []byte), exited: make(chan struct{})}
	p.cmd = proc.Shell(ctx, command)
	// Cmd.StdoutPipe would be closed by Wait, perhaps with the last reply unread.
	stdout, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close() //nolint:errcheck // the child has its own copy
	p.stdout, p.cmd.Stdout, p.cmd.Stderr = stdout, childEnd, &p.stderr
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		_ = stdout.Close()
		return nil, fmt.Errorf("starting %q: %w", command, err)
	}
	go p.readLines()
	go func() {
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

func (p *Program) readLines() {
	defer close(p.lines)
	lines := bufio.NewScanner(p.stdout)
	lines.Buffer(nil, corpora.MaxLine)
	for lines.Scan() {
		if line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))); len(line) > 0 {
			p.lines <- bytes.Clone(line)
		}
	}
	p.readErr = lines.Err()
}

// Ask sends one request and returns the "out" of its reply. After an error the
// program is dead.
func (p *Program) Ask(kernel string, in []byte) ([]byte, error) {
	p.asked++
	request := corpora.Case{Kernel: kernel, ID: strconv.Itoa(p.asked), In: in}
	var line bytes.Buffer
	if err := corpora.Write(&line, request); err != nil {
		return nil, err
	}
	// A program that does not read would block this write. If it fails, the
	// missing reply says why.
	go p.stdin.Write(line.Bytes()) //nolint:errcheck // see above
	out, err := p.await(request)
	if err == nil {
		return out, nil
	}
	p.kill()
	if p.ctx.Err() != nil {
		return nil, p.ctx.Err()
	}
	return nil, fmt.Errorf("the program %q %w\n  case in flight: %s\n  its standard error: %s",
		p.command, err, bytes.TrimSpace(line.Bytes()), &p.stderr)
}

// await does not rely on the output to end with the program, since a process
// that the program started may hold it open, and may even go on to reply.
func (p *Program) await(request corpora.Case) ([]byte, error) {
	deadline := time.NewTimer(p.timeout)
	defer deadline.Stop()
	for exited := p.exited; ; {
		select {
		case line, open := <-p.lines:
			if !open {
				return nil, p.endOfOutput()
			}
			return parseReply(line, request)
		case <-exited:
			if exited = nil; !p.cmd.ProcessState.Success() {
				deadline.Reset(min(p.timeout, grace)) // for a reply that is still in the pipe
			}
		case <-deadline.C:
			if exited == nil {
				return nil, p.earlyExit()
			}
			return nil, fmt.Errorf("was silent for %v; does it end each reply with a newline and flush it?", p.timeout)
		case <-p.ctx.Done():
			return nil, p.ctx.Err()
		}
	}
}

func (p *Program) earlyExit() error {
	return fmt.Errorf("exited without replying (%v)", p.cmd.ProcessState)
}

func (p *Program) endOfOutput() error {
	if errors.Is(p.readErr, bufio.ErrTooLong) {
		return fmt.Errorf("printed a line longer than MaxLine (%d MiB)", corpora.MaxLine>>20)
	}
	select {
	case <-p.exited:
		return p.earlyExit()
	case <-time.After(grace):
		return errors.New("closed its standard output without replying")
	}
}

// Close ends the program's input, lets it exit, and kills whatever is left.
func (p *Program) Close() {
	_ = p.stdin.Close()
	select {
	case <-p.exited:
	case <-time.After(grace):
	}
	p.kill()
}

func (p *Program) kill() {
	if p.stdout == nil {
		return
	}
	_ = proc.Kill(p.cmd)
	<-p.exited
	_ = p.stdout.Close()
	for range p.lines { // frees the reader
	}
	p.stdout = nil
}

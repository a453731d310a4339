package tool

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"runtime"

	"github.com/schedkern/schedkern/internal/proc"
)

// A Guard cleans up if this process is killed outright, as CI runners do. It is a
// shell that is told of each process group, and acts when its input ends.
// A nil Guard does nothing.
type Guard struct {
	cmd   *exec.Cmd
	input io.WriteCloser
}

const guardScript = `
while read -r event group; do
	if [ "$event" = start ]; then
		groups="$groups $group"
	else
		kept=
		for g in $groups; do [ "$g" = "$group" ] || kept="$kept $g"; done
		groups=$kept
	fi
done
for g in $groups; do kill -s KILL -- "-$g"; done
rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }`

// NewGuard starts a guard that also removes the folder temp. It returns nil where
// there is no shell.
func NewGuard(temp string) *Guard {
	if runtime.GOOS == "windows" {
		return nil
	}
	// In a group of its own, it outlives a signal to this process's group.
	cmd := proc.Command(context.Background(), "/bin/sh", "-c", guardScript, "schedkern-guard", temp)
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return nil
	}
	return &Guard{cmd, input}
}

// watch has a process group killed with this process, until done is called.
func (g *Guard) watch(group int) (done func()) {
	if g == nil {
		return func() {}
	}
	fmt.Fprintln(g.input, "start", group)
	return func() { fmt.Fprintln(g.input, "end", group) }
}

// Close makes the guard clean up, and waits for it to end.
func (g *Guard) Close() {
	if g != nil {
		_ = g.input.Close()
		_ = g.cmd.Wait()
	}
}

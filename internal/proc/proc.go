// Package proc starts child processes that leave nothing behind.
package proc

import (
	"context"
	"os/exec"
	"time"
)

// Command is [exec.CommandContext], except that the end of ctx kills the
// process together with every process that it has started.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	isolate(cmd)
	cmd.Cancel = func() error { return Kill(cmd) }
	// A grandchild that has left the group may hold the pipes open for ever.
	cmd.WaitDelay = 2 * time.Second
	return cmd
}

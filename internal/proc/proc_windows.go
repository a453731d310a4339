package proc

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// Shell is [Command] for a line that the system's shell reads.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := Command(ctx, "cmd.exe")
	cmd.SysProcAttr.CmdLine = `cmd.exe /S /C "` + line + `"`
	return cmd
}

func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Kill ends a started command and every process that it has started.
func Kill(cmd *exec.Cmd) error {
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() == nil {
		return nil
	}
	return cmd.Process.Kill()
}

package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/kernels"
)

func TestACapOnMemoryIsNamed(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "schedkern")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	apps := func(n int) string {
		return `{"kernel":"yunikorn.sort_apps","id":"a","in":{"apps":[{}` + strings.Repeat(",{}", n-1) + "]}}\n"
	}
	// A short case whose answer repeats an id, to 60 MB.
	id := strings.Repeat("x", 100_000)
	reads := `{"kernel":"yarn.order","id":"a","in":{"apps":[{"id":"` + id + `"}],"events":[{"op":"add","app":"` + id + `"}` +
		strings.Repeat(`,{"op":"read"}`, 600) + "]}}"
	const refused = "schedkern: stdin:1: too large for the memory"
	for _, c := range []struct{ limit, command, input, want string }{
		{"-v 2097152", "eval", apps(kernels.MaxItems), refused},
		{"-v 2097152", "check", apps(kernels.MaxItems), refused},
		{"-d 500000", "eval", apps(kernels.MaxItems), refused},
		{"-d 500000", "check", apps(200_000), refused},
		{"-d 500000", "eval", apps(200_000), `"out":{"order":[`},
		{"-d 300000", "eval", reads, refused},
		{"-d 300000", "check", reads, refused},
		{"-d 300000", "eval", `{"id":"` + strings.Repeat("x", 60<<20), refused},
	} {
		// On many cores, the C library would reserve all that ulimit -v allows.
		run := exec.Command("sh", "-c", "ulimit "+c.limit+` && GOMEMLIMIT= GOMAXPROCS=2 MALLOC_ARENA_MAX=1 exec "$0" `+c.command+" -", binary)
		run.Stdin = strings.NewReader(c.input)
		if out, _ := run.CombinedOutput(); !strings.Contains(string(out), c.want) {
			t.Errorf("%s of %d bytes under ulimit %s: %.200s", c.command, len(c.input), c.limit, out)
		}
	}
}

package trial

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/testenv"
)

func TestChildrenStayOnOneCore(t *testing.T) {
	nproc := testenv.Need(t, "nproc")
	t.Setenv("OMP_NUM_THREADS", "") // nproc would obey it
	cores := func() string {
		out, err := exec.Command(nproc).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(out))
	}
	runtime.LockOSThread() // to see that this very thread is set free
	defer runtime.UnlockOSThread()
	before := cores()
	release := stayOnCore()
	during := cores()
	release()
	if after := cores(); during != "1" || after != before {
		t.Errorf("a child saw %s cores before, %s during and %s after", before, during, after)
	}
}

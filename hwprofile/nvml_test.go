//go:build linux && cgo

package hwprofile

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const stubVariable = "HWPROFILE_TEST_LIBRARY"

// TestMain lets the test binary act as a process that loads one library. The
// dynamic linker binds a symbol once, so each stub needs a process of its own.
func TestMain(m *testing.M) {
	library := os.Getenv(stubVariable)
	if library == "" {
		os.Exit(m.Run())
	}
	var p Profile
	for range 2 { // the library must survive being unloaded and loaded again
		p = Profile{Version: Version}
		p.detectGPUs(library)
	}
	if p.Write(os.Stdout) != nil {
		os.Exit(1)
	}
}

// detectWithStub builds testdata/nvml.c with flags and detects its GPUs.
func detectWithStub(t *testing.T, flags ...string) *Profile {
	t.Helper()
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("no C compiler to build the stub library")
	}
	library := filepath.Join(t.TempDir(), "libnvidia-ml.so.1")
	build := exec.Command("cc", append(flags, "-shared", "-fPIC", "-o", library, "testdata/nvml.c")...)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), stubVariable+"="+library)
	out, err := child.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	p, err := Read("child", strings.NewReader(string(out)))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestGPUsThroughNVML(t *testing.T) {
	got := detectWithStub(t)
	want, err := Load("testdata/profile-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	host := cmpopts.IgnoreFields(Profile{}, "OS", "Arch", "CPU", "Memory", "Ceilings")
	if diff := cmp.Diff(want, got, host); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOldDriverLeavesFactsUnknown(t *testing.T) {
	got := detectWithStub(t, "-DOLD", "-DCOUNT=2")
	want := &Profile{Version: Version, Driver: Known("550.54.15"), GPUs: []GPU{
		{Index: 0, Model: Known("NVIDIA A100"), Peers: []Peer{{Index: 1}}},
		{Index: 1, Model: Known("NVIDIA A100"), Peers: []Peer{{Index: 0}}},
	}}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestNoGPUSaysWhy(t *testing.T) {
	for flag, want := range map[string]string{
		"-DINIT=9":   "not loaded",
		"-DINIT=4":   "no permission",
		"-DINIT=18":  "differ in version",
		"-DINIT=999": "status 999",
		"-DCOUNT=0":  "sees no device",
	} {
		if p := detectWithStub(t, flag); len(p.GPUs) != 0 || !strings.Contains(p.NoGPU, want) {
			t.Errorf("%s: %d GPUs because %q, want none because of %q", flag, len(p.GPUs), p.NoGPU, want)
		}
	}
	var p Profile
	if p.detectGPUs(filepath.Join(t.TempDir(), "missing.so")); !strings.Contains(p.NoGPU, "not found") {
		t.Errorf("without a library, the reason is %q", p.NoGPU)
	}
}

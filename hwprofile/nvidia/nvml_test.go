//go:build linux && cgo

package nvidia

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/internal/testenv"
)

const stubVariable = "HWPROFILE_TEST_LIBRARY"

// TestMain lets the test binary act as a process that loads one library. The
// dynamic linker binds a symbol once, so each stub needs a process of its own.
func TestMain(m *testing.M) {
	library := os.Getenv(stubVariable)
	if library == "" {
		os.Exit(m.Run())
	}
	var p hwprofile.Profile
	for range 2 { // the library must survive being unloaded and loaded again
		p = hwprofile.Profile{Version: hwprofile.Version, NoGPU: "not looked for"}
		addGPUs(&p, library)
	}
	if p.WriteJSON(os.Stdout) != nil {
		os.Exit(1)
	}
}

// detectWithStub builds testdata/nvml.c with flags and detects its GPUs.
func detectWithStub(t *testing.T, flags ...string) *hwprofile.Profile {
	t.Helper()
	library := filepath.Join(t.TempDir(), "libnvidia-ml.so.1")
	build := exec.Command(testenv.Need(t, "cc"), append(flags, "-shared", "-fPIC", "-o", library, "testdata/nvml.c")...)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), stubVariable+"="+library)
	out, err := child.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	p, err := hwprofile.Read("child", strings.NewReader(string(out)))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestGPUsThroughNVML(t *testing.T) {
	got := detectWithStub(t)
	want, err := hwprofile.ReadFile("../testdata/profile-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	// The stored profile lacks these keys, to show that one without them opens.
	want.GPUs[3].Lost = true
	for i := range 2 {
		want.GPUs[0].MIG.Value.Instances.Value[i].ComputeInstances = hwprofile.Known(1)
		want.GPUs[i].Peers[0].NVSwitchLinks = hwprofile.Known(0)
	}
	host := cmpopts.IgnoreFields(hwprofile.Profile{}, "OS", "Arch", "CPU", "Memory", "Ceilings")
	if diff := cmp.Diff(want, got, host); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestGPUsThatShareSwitchesAreNVLinkPeers(t *testing.T) {
	const all = "GPU 0 peers  1, 2, 3, 4, 5, 6, 7 by NVSwitch ×12\n"
	for flags, want := range map[string]string{
		"-DNVSWITCH=8":          all,
		"-DNVSWITCH=8 -DHIDDEN": all,
		"-DNVSWITCH=4":          "GPU 0 peers  1, 2, 3 by NVSwitch ×12, 4 by PCIe (system), 5 by",
	} {
		p := detectWithStub(t, strings.Fields(flags)...)
		if !strings.Contains(p.String(), want) || p.GPUs[0].Peers[0].NVLinks != hwprofile.Known(0) {
			t.Errorf("%s: want %q and no direct link, in\n%v", flags, want, p)
		}
		if first, last := p.GPUs[0].NUMANode, p.GPUs[7].NUMANode; first != hwprofile.Known(0) || last != hwprofile.Known(65) {
			t.Errorf("%s: the NUMA nodes are %v and %v", flags, first, last)
		}
	}
}

func TestComputeInstancesShareTheirGPUInstance(t *testing.T) {
	gpu := detectWithStub(t, "-DSHARED").GPUs[0]
	const want = "on (3 slices with 40 GiB shared by 3 compute instances, 2 slices with 20 GiB)"
	if got := gpu.MIG.String(); got != want || gpu.Devices().Value != 2 {
		t.Errorf("%v devices, MIG %s", gpu.Devices(), got)
	}
}

func TestLostCardIsNoDeviceAndNoPeer(t *testing.T) {
	for _, flags := range [][]string{nil, {"-DLATE"}} {
		gpus := detectWithStub(t, flags...).GPUs
		if lost := gpus[3]; !lost.Lost || lost.Devices() != hwprofile.Known(0) || len(gpus[0].Peers) != 2 {
			t.Errorf("%v: the card is %+v, and the first has the peers %v", flags, lost, gpus[0].Peers)
		}
	}
}

func TestCardWithoutNUMANode(t *testing.T) {
	if gpus := detectWithStub(t).GPUs; gpus[2].NUMANode.Known || gpus[1].NUMANode != hwprofile.Known(0) {
		t.Errorf("the NUMA nodes are %v and %v", gpus[1].NUMANode, gpus[2].NUMANode)
	}
}

func TestOldDriverLeavesFactsUnknown(t *testing.T) {
	got := detectWithStub(t, "-DOLD", "-DCOUNT=2")
	want := &hwprofile.Profile{Version: hwprofile.Version, Driver: hwprofile.Known("550.54.15"), GPUs: []hwprofile.GPU{
		{Index: 0, Model: hwprofile.Known("NVIDIA A100"), Peers: []hwprofile.Peer{{Index: 1}}},
		{Index: 1, Model: hwprofile.Known("NVIDIA A100"), Peers: []hwprofile.Peer{{Index: 0}}},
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
	var p hwprofile.Profile
	if addGPUs(&p, filepath.Join(t.TempDir(), "missing.so")); !strings.Contains(p.NoGPU, "not found") {
		t.Errorf("without a library, the reason is %q", p.NoGPU)
	}
}

package main

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/hwprofile"
)

const smiReport = "../../hwprofile/testdata/nvidia-smi.xml"

// The report has two MIG instances, a whole card and a lost one.
func TestReportOfAnotherMachineShapesTheWork(t *testing.T) {
	dir := t.TempDir()
	bare, sized, samples := filepath.Join(dir, "bare.json"), filepath.Join(dir, "sized.json"), filepath.Join(dir, "bench.txt")
	schedkern(t, "", "hw", "--from", smiReport, "--out", bare).expect(t, 0, "NVIDIA A30")
	if p, err := hwprofile.ReadFile(bare); err != nil || p.CPU.Model.Known || p.CPU.Threads.Known || p.Memory.Known || p.Ceilings != nil || p.Arch != "" {
		t.Errorf("error %v, or facts of this machine in\n%v", err, p)
	}
	schedkern(t, "", "replay", "--nodes", bare, "--node-count", "10", "--policy", "fgd", "--seeds", "1").
		expect(t, 0, "10 nodes with 30 GPUs", "12 cores and 48 GiB of memory for each GPU are assumed")

	schedkern(t, textOf(t, smiReport), "hw", "--from", "-", "--cpus", "40", "--memory-gib", "256", "--out", sized).expect(t, 0, "40 logical", "256 GiB")
	schedkern(t, "", "bench", "--node", sized, "--workload", "frag-amount,frag-node-amount", "--benchtime", "100us", "--out", samples).
		expect(t, 0, "frag-node-amount")
	if text := textOf(t, samples); strings.Index(text, "node: 3 x NVIDIA A30, 40 cores") < strings.Index(text, "workload=frag-amount") {
		t.Errorf("the node is not recorded for its workloads alone:\n%s", text)
	}
	schedkern(t, "", "report", sized, samples).expect(t, 0, "3 x NVIDIA A30, 40 cores", "lost")
}

func TestMachineWithGPUsGetsNodeWorkloads(t *testing.T) {
	b := benchCommand{pattern: "frag-node-*"}
	b.Machine = &hwprofile.Profile{NoGPU: "none"}
	if _, err := b.builtIn(io.Discard); err == nil || !strings.Contains(err.Error(), "--node") {
		t.Errorf("without GPUs: error %v", err)
	}
	var err error
	if b.Machine, err = hwprofile.ReadFile("../../hwprofile/testdata/profile-v1.json"); err == nil {
		_, err = b.builtIn(io.Discard)
	}
	if err != nil {
		t.Error(err)
	}
}

func TestBadUsageOfProfiles(t *testing.T) {
	for args, cause := range map[string]string{
		"hw --cpus 8":                       "go with --from",
		"hw --cpus 0 --from " + smiReport:   "above 0",
		"hw --from hw.go":                   "nvidia-smi -q -x",
		"bench --node " + smiReport:         "hw --from",
		"bench --scale --node profile.json": "built-in workloads",
		"bench --node missing-profile.json": "missing-profile.json",
	} {
		schedkern(t, "", strings.Fields(args)...).expect(t, 2, cause)
	}
}

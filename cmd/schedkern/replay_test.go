package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReplaySaysThatItIsSynthetic(t *testing.T) {
	schedkern(t, "", "replay", "--policy", "FGD,05", "--seeds", "1-2,7").
		expect(t, 0, "Experiments: 6,", "The cluster is synthetic. The pods are synthetic.", "05-BestFit", "±")
}

func TestReplayOnAProfileAndOwnPods(t *testing.T) {
	dir := t.TempDir()
	pods := filepath.Join(dir, "=mine.csv")
	if err := os.WriteFile(pods, []byte("name,cpu_milli,memory_mib,num_gpu,gpu_milli\na,100,100,1,500\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	schedkern(t, "", "replay", "--nodes", "../../hwprofile/testdata/profile-v1.json", "--node-count", "30", "--pods", pods,
		"--policy", "fgd", "--seeds", "1", "--load", "110%", "--audit", "--json", "--out", dir).
		expect(t, 0, `"nodes": 30`, `"synthetic": false`, `"mean": 100`)
	if table, _ := os.ReadFile(filepath.Join(dir, "analysis_frag_discrete.csv")); !strings.Contains(string(table), ",110\n'=mine,06-FGD,1.1,1,") {
		t.Errorf("table:\n%s", table)
	}
}

func TestAllIsThePapersSixAndMayBeListed(t *testing.T) {
	for list, want := range map[string]string{"all": "Experiments: 6,", "all,fgd": "Experiments: 6,", "FGD-Balance, All": "Experiments: 7,"} {
		schedkern(t, "", "replay", "--policy", list, "--seeds", "1", "--load", "5").expect(t, 0, want)
	}
}

func TestReplaySaysOnceThatTimesAreIgnored(t *testing.T) {
	dir := t.TempDir()
	for _, column := range []string{"creation_time", "runtime", "qos"} {
		text := "name,cpu_milli,memory_mib,num_gpu,gpu_milli," + column + "\na,100,100,1,500,7\n"
		if err := os.WriteFile(filepath.Join(dir, column+".csv"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*.csv"))
	var in replayInput
	if err := in.readPods(files); err != nil || len(in.warnings) != 1 || !strings.Contains(in.warnings[0], `("creation_time, runtime") are ignored`) {
		t.Errorf("warnings %q, error %v", in.warnings, err)
	}
}

func TestReplayBadUsage(t *testing.T) {
	for args, cause := range map[string]string{
		"--policy best":                            `unknown policy "best"`,
		"--seeds 51-42":                            "rising range",
		"--seeds 0-9223372036854775807":            "MaxExperiments",
		"--policy fgd --seeds 1-65536 --load 1000": "MaxPoints",
		"--load 1.3":                               "such as 130",
		"--nodes profile.json":                     "--node-count",
		"--pods missing.csv":                       "missing.csv",
		"pods.csv":                                 "for --nodes or for --pods",
	} {
		schedkern(t, "", append([]string{"replay"}, strings.Fields(args)...)...).expect(t, 2, cause)
	}
}

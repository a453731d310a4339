package replay_test

import (
	"strings"
	"testing"

	"github.com/schedkern/schedkern/bench/replay"
	"github.com/schedkern/schedkern/hwprofile"
)

func TestNodesLikeCountsUsableDevices(t *testing.T) {
	t4 := hwprofile.GPU{Model: hwprofile.Known("Tesla T4")}
	lost := hwprofile.GPU{Lost: true, Model: hwprofile.Known("Tesla V100")}
	split := func(instances hwprofile.Fact[[]hwprofile.MIGInstance]) hwprofile.GPU {
		return hwprofile.GPU{Model: hwprofile.Known("NVIDIA A100"), MIG: hwprofile.Known(hwprofile.MIG{Enabled: true, Instances: instances})}
	}
	into := func(n int) hwprofile.GPU { return split(hwprofile.Known(make([]hwprofile.MIGInstance, n))) }
	for name, c := range map[string]struct {
		gpus       []hwprofile.GPU
		devices    int
		model, err string
	}{
		"lost cards":           {gpus: []hwprofile.GPU{{}, t4, lost, t4}, devices: 2, model: "Tesla T4"},
		"MIG":                  {gpus: []hwprofile.GPU{into(4), into(7), into(0)}, devices: 11, model: "NVIDIA A100"},
		"two models":           {gpus: []hwprofile.GPU{t4, into(2), t4}, devices: 4},
		"nothing usable":       {gpus: []hwprofile.GPU{lost, into(0)}, err: "no usable GPU"},
		"instances not listed": {gpus: []hwprofile.GPU{split(hwprofile.Fact[[]hwprofile.MIGInstance]{})}, err: "instances are unknown"},
	} {
		p := hwprofile.Profile{CPU: hwprofile.CPU{Threads: hwprofile.Known(8)}, Memory: hwprofile.Known[hwprofile.Bytes](1 << 30), GPUs: c.gpus}
		nodes, err := replay.NodesLike(&p, 1)
		if c.err != "" {
			if err == nil || !strings.Contains(err.Error(), c.err) {
				t.Errorf("%s: error %v, want %s", name, err, c.err)
			}
		} else if err != nil || nodes[0].GPUs != c.devices || nodes[0].Model != c.model {
			t.Errorf("%s: %+v, error %v", name, nodes, err)
		}
	}
}

package main

import (
	"fmt"
	"testing"
)

func TestShares(t *testing.T) {
	whole := node("n", "nvidia.com/gpu: 8, example.com/rdma: 2", "", "") +
		pod("a/p", "n", "nvidia.com/gpu: 4, example.com/rdma: 1, cpu: 31", "labels: {team: x}", "") +
		pod("b/p", "n", "cpu: 16", "labels: {team: x}", "") + pod("b/waits", "", "cpu: 60", "", "") + pod("c/p", "n", "", "", "")
	for _, c := range []struct{ cluster, by, want string }{
		{whole, "", "[{a 1 0.5 [example.com/rdma nvidia.com/gpu] []} {b 1 0.25 [cpu] []} {c 1 0 [] []}]"},
		{whole, "team", "[{x 2 0.734375 [cpu] []} {<none> 1 0 [] []}]"},
		{node("n", "nvidia.com/gpu: 30", hamiNode, "") + hamiPod("p", "G1", 8000, 0), "", "[{a 1 0.25 [nvidia.com/gpu] []}]"},
		{node("n", "", "", "") + slice("s", "v1", 1, "{name: a}, {name: b}") + claim("device: a"), "", "[{a 1 0.5 [nvidia.com/gpu] []}]"},
	} {
		if got := fmt.Sprint(ask[sharesAnswer](t, c.cluster, "shares", "-f", "-", "--by", c.by).Shares); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
	wantText(t, plugin(whole, "shares", "-f", "-").stdout, "50.0%   example.com/rdma (1 of 2), nvidia.com/gpu (4 of 8)")
}

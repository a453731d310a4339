package preempt

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
)

// sampledFrom is kube-scheduler's default minCandidateNodesAbsolute.
const sampledFrom = 100

// caveats lists all that could make kube-scheduler's answer differ from a.
func (s *search) caveats(a *Answer) (caveats []string) {
	note := func(applies bool, format string, args ...any) {
		if applies {
			caveats = append(caveats, fmt.Sprintf(format, args...))
		}
	}
	pod := s.pod
	for _, constraint := range pod.Constraints {
		note(true, "not modelled: the pod's %s", constraint)
	}
	note(len(s.columns) < len(pod.Request.Names()), "not modelled: the pod's request for a part of a GPU, which HAMi or Volcano places")
	note(a.Status != Fits && len(pod.DeviceRequests) > 0 && len(s.cluster.Slices) > 0, "not modelled: the cluster has DRA devices, which may serve the pod's extended resources")
	note(pod.NominatedNode != "", "not modelled: the pod is nominated to %s, and kube-scheduler may be waiting for its victims there", pod.NominatedNode)
	note(pod.Scheduler != corev1.DefaultSchedulerName, "the pod is for the scheduler %s, whose rules may differ", pod.Scheduler)
	note(s.pinned(), "the pod's nodeName takes it past kube-scheduler, so it preempts nothing, and only the kubelet checks it")
	if existing := s.cluster.Pod(pod.ID()); existing != nil {
		note(existing.Node != nil, "the pod is already on %s; the answer is for its replacement, once it has gone", existing.NodeName)
	}
	for _, name := range s.columns {
		note(!pod.Created && s.verdicts[cluster.Tainted(string(name))] != nil,
			"not modelled: some clusters, such as GKE's, add a toleration of the taint %s to a pod that asks for that resource", name)
	}

	var others cluster.Tally
	for _, p := range s.cluster.Pods {
		switch {
		case p.ID() == pod.ID():
		case p.Node != nil && slices.Contains(p.Constraints, cluster.PodAntiAffinity):
			others.Add("required pod anti-affinity, which may keep this pod off some nodes", "pod", p.ID())
		case p.NodeName == "" && p.NominatedNode != "":
			others.Add("nominated to a node, where it keeps room from pods of no higher priority", "pod", p.ID())
		}
	}
	for _, line := range others.Lines() {
		note(true, "not modelled: %s", line)
	}
	note(a.Status == Preempts && len(s.options) > sampledFrom,
		"all %d candidate nodes were compared; past %d, kube-scheduler compares a random sample, and may choose another", len(s.options), sampledFrom)
	note(a.Tied, "this is a tie between nodes, or between pods of equal priority and start, which kube-scheduler may break another way")
	return caveats
}

package k8s

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/props/cluster"
)

const kueueAPI = "kueue.x-k8s.io/v1beta2"

// Kueue converts a cluster's queues and jobs, with one ResourceFlavor, "default".
// A queue with children becomes a Cohort, and any other a ClusterQueue and a
// LocalQueue. Each job becomes a Workload with a pod set for each pod. It is
// admitted if a pod runs, and then has only the pods that do. A cluster without
// queues gets one, "default", which is guaranteed all that the nodes have.
//
// A guarantee is nominal quota, and a limit is a limit on borrowing. Kueue looks at
// no nodes, and a queue at the top borrows nothing, so the Shape should have
// [cluster.Borrowing]. A ClusterQueue reclaims from its cohort, and preempts its own
// workloads of lower priority.
func Kueue(c cluster.Cluster) (o Objects) {
	all := c.Total()
	addTo(all, c.Demand(""))
	resources := slices.Sorted(maps.Keys(all))
	o.add(object("ResourceFlavor", "default", 0))
	if len(c.Queues) == 0 {
		c.Queues = []cluster.Queue{{Name: "default", Weight: 1, Guarantee: c.Total()}}
	}
	for _, q := range c.Queues {
		spec := fields{"fairSharing": fields{"weight": strconv.FormatInt(q.Weight, 10)}}.with("resourceGroups", resourceGroups(c, q, resources))
		if len(c.Children(q.Name)) > 0 {
			o.add(object("Cohort", q.Name, 0).with("spec", spec.with("parentName", q.Parent)))
			continue
		}
		spec["namespaceSelector"], spec["preemption"] = fields{}, fields{"reclaimWithinCohort": "Any", "withinClusterQueue": "LowerPriority"}
		o.add(object("ClusterQueue", q.Name, 0).with("spec", spec.with("cohortName", q.Parent)))
		o.add(namespaced("LocalQueue", q.Name, 0).with("spec", fields{"clusterQueue": q.Name}))
	}
	for _, job := range c.Jobs {
		o.add(workload(job))
	}
	return o
}

func resourceGroups(c cluster.Cluster, q cluster.Queue, resources []string) []fields {
	if len(resources) == 0 {
		return nil
	}
	var covered []string
	var quotas []fields
	subtree, below := guarantee(c, q), childrensGuarantee(c, q)
	for _, name := range resources {
		quota := fields{"name": ResourceName(name), "nominalQuota": quantity(name, subtree[name]-below[name])}
		borrow, bounded := q.BorrowLimit[name]
		if limit, set := q.Limit[name]; set && (!bounded || limit-subtree[name] < borrow) {
			borrow, bounded = limit-subtree[name], true
		}
		if bounded && q.Parent != "" {
			quota["borrowingLimit"] = quantity(name, borrow)
		}
		if lend, set := q.LendLimit[name]; set && q.Parent != "" {
			quota["lendingLimit"] = quantity(name, lend)
		}
		covered, quotas = append(covered, ResourceName(name)), append(quotas, quota)
	}
	return []fields{{"coveredResources": covered, "flavors": []fields{{"name": "default", "resources": quotas}}}}
}

func workload(job cluster.Job) fields {
	var podSets, assignments []fields
	admitted := slices.ContainsFunc(job.Pods, runs)
	for _, p := range job.Pods {
		if runs(p) != admitted {
			continue
		}
		template, flavors := jobPod(job, cluster.Pod{Request: p.Request}, nil), fields{}
		for name := range p.Request {
			flavors[ResourceName(name)] = "default"
		}
		podSets = append(podSets, fields{"name": p.Name, "count": 1, "template": fields{"spec": template.spec()}})
		assignments = append(assignments, fields{"name": p.Name, "count": 1}.with("flavors", flavors).with("resourceUsage", resourceList(p.Request)))
	}
	queue := cmp.Or(job.Queue, "default")
	o := namespaced("Workload", job.Name, job.Created).with("spec", fields{"queueName": queue, "priority": job.Priority, "podSets": podSets})
	if admitted {
		condition := func(name string) fields {
			return fields{"type": name, "reason": name, "message": "", "status": "True", "lastTransitionTime": timestamp(job.Created)}
		}
		o["status"] = fields{
			"admission":  fields{"clusterQueue": queue, "podSetAssignments": assignments},
			"conditions": []fields{condition("QuotaReserved"), condition("Admitted")},
		}
	}
	return o
}

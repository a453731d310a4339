// Package cluster has the suites for functions that see a whole cluster: nodes
// with labels and devices, a tree of queues, and jobs whose pods run or wait.
// Hand a suite to [props.Test], as you would one of package props.
//
//   - [Admission]: says whether a job may start under its queue's limits.
//   - [Division]: divides the cluster among a tree of queues.
//   - [Placement]: binds waiting pods to nodes and devices.
//   - [Preemption]: picks the pods to evict for a waiting job.
//   - [Cycle]: is a whole scheduler, run while jobs arrive and finish.
//   - [Fairness]: is a whole scheduler that shares one pool among jobs.
//
// # Inputs
//
// Every suite draws a [Cluster]. Its Shape says which features are on, such as
// [Gangs] or [Devices]; they combine freely, and each brings its own laws.
// Adjust, if set, may then edit the cluster, and Build turns it into the type
// that your function takes. Build is not needed if that type is Cluster. Your
// function may change its input: each call gets a new one.
//
// [Shape.Cluster] and [Shape.Tree] are the same generators for use elsewhere,
// such as the context of a comparator in [props.Given].
//
// [props.Benchmark] times a suite on healthy clusters of n nodes; for an [Admission]
// or a [Division], of n queues; and for a [Fairness], of n jobs. Of a [Cycle] or a
// Fairness, it times one call of Schedule.
//
// # What fits
//
// Correct schedulers disagree at the edges: on a node that is over-full in a
// resource that the pod does not need, on whether an idle guarantee may be used
// by others, on whether the empty zone name is a zone, and on how hard to search
// for a way to pack a gang. So a law faults a function for saying yes only if
// the pods fit under no such reading, and for saying no only if they fit under
// all of them, whichever nodes and devices are tried first.
package cluster

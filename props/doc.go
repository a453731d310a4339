// Package props tests your own scheduling functions against the laws that they
// must obey, on generated inputs, from go test.
//
//	func TestJobOrder(t *testing.T) {
//		props.Test(t, props.Comparator[*Job]{Compare: compareJobs})
//	}
//
// A failure names the law, prints the smallest input found in your own types,
// and is saved under testdata, where later runs try it first.
//
// # Suites
//
// Pick the suite by what the function does, fill in its fields, and hand it to
// [Test], [Fuzz] or [Run]. [Benchmark] times the function of the same suite.
//
//   - [Comparator]: orders two jobs, queues or nodes.
//   - [Choice]: picks the best of a list.
//   - [Share]: says how much of a cluster something uses.
//   - [Quota]: says whether a request fits under a limit.
//   - [Division], [MultiDivision]: divides capacity among queues.
//   - [Victims]: picks the tasks to evict from a node.
//   - [Placement]: puts pods on nodes or devices.
//   - [Filter], [Count], [Score]: says whether, how often and how well a request fits a node.
//   - [Ledger]: allocates and releases.
//   - [Rounds]: is repeated until nothing changes.
//   - [Copy]: clones a state.
//   - [Agreement]: must equal another version.
//   - [NoAlloc]: must not allocate.
//   - [Function]: is any other function, with laws of your own.
//   - [Custom]: is no function, but a value with laws of your own.
//
// Package amounts has suites for resource vectors, pod requests and conversions,
// package ranking for sorts and the scores of a list, and package events for caches.
//
// [Extend] adds laws of your own to any suite, [Given] adds settings, and [Model]
// makes a new kind of suite. The packages below this one have suites for whole
// clusters, resource arithmetic, rankings and event handlers.
//
// # Laws
//
// Every suite checks [CallNoPanic] and [CallEnds], and those for pure functions
// also [CallKeepsInput] and [CallRepeatable]. Each suite's documentation lists its
// own laws. Some are claims, which correct schedulers may break on purpose: turn
// on with [Claim] all that your function promises, for they find the most.
// [Only] and [Skip] pick laws, [WaiveIf] accepts a known defect, and [Ignore]
// names the fields, such as caches, that are no part of a value.
//
// A function may return an error to refuse an input, which breaks no law. But a
// law that no input exercised fails the run, so nothing passes in silence.
//
// # Inputs
//
// A suite such as [Victims] states its laws over a model, here a [Preemption],
// while your function takes a type of your own, In. Five fields join the two.
//
// To use this package's clusters, set Build, which turns a model into an In.
// Shape says what to generate, and Adjust may edit each model before it is built
// and judged: to keep weights above zero, say. Build must carry the model over
// faithfully. It is not needed if In is the model itself.
//
// To use your own inputs, set Gen, which draws an In, and Describe, which turns
// that into a model. Write Gen with package [draw], or let [draw.Fill] fill your
// struct. Shape is then unused, and Build is needed only to claim [CallAnyOrder].
//
// A suite such as [Comparator] needs no model, and has only Gen. If that is nil,
// a type of this package comes from its [Shape] method, and any other from
// [draw.Fill].
//
// Inputs shrink whichever way they are made. Gen and Build must return a new
// value on each call, and depend on nothing but their argument.
package props

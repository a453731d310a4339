// Package k8s turns the models of the suites into Kubernetes objects of your own
// types. It imports no k8s.io module: it writes JSON and unmarshals that into the
// type that you name, so it fits every version.
//
// [Pod], [Node] and [ResourceList] convert one value. As a suite's Build, the first
// two need both of their types named: k8s.Pod[*corev1.Pod, amounts.Pod].
//
// [Core], [Volcano] and [Kueue] convert a whole model into [Objects], from which
// [All] takes those of one type. Objects print as YAML, so
//
//	props.Print(k8s.Volcano)
//
// adds to each failure a manifest for a bug report. [DrawPod] is a generator of pods,
// and [Pods] prints those.
//
// # Names and units
//
// Objects keep the names that they have in the model, so an answer needs no
// translating. They are in the namespace "default". An amount of cpu is in
// millicores, and any other is in whole units; see also [ResourceName]. Times are
// in whole seconds from the start of 2025.
//
// A conversion panics if the object does not unmarshal into your type.
package k8s

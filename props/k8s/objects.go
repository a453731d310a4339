package k8s

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"
)

// Objects are Kubernetes objects, each listed after those that it refers to.
type Objects struct{ items []fields }

// apiVersions has the kinds that are made.
var apiVersions = map[string]string{
	"Pod": "v1", "Node": "v1", "PodDisruptionBudget": "policy/v1",
	"PriorityClass": "scheduling.k8s.io/v1", "RuntimeClass": "node.k8s.io/v1",
	"Queue": volcanoAPI, "PodGroup": volcanoAPI,
	"ResourceFlavor": kueueAPI, "Cohort": kueueAPI, "ClusterQueue": kueueAPI, "LocalQueue": kueueAPI, "Workload": kueueAPI,
}

// All returns new copies of the objects whose kind is the name of the type T, or
// of the type that T points to. It panics if this package makes no such kind.
func All[T any](objects Objects) (all []T) {
	t := reflect.TypeFor[T]()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if apiVersions[t.Name()] == "" {
		panic(fmt.Errorf("k8s.All: the type %v is named after none of the kinds %v", t, slices.Sorted(maps.Keys(apiVersions))))
	}
	for _, item := range objects.items {
		if item["kind"] == t.Name() {
			all = append(all, convert[T](item))
		}
	}
	return all
}

// add leaves out a class that is there already.
func (o *Objects) add(items ...fields) {
	for _, item := range items {
		kind := item["kind"]
		same := func(other fields) bool { return other["kind"] == kind && other.name() == item.name() }
		if shared := kind == "PriorityClass" || kind == "RuntimeClass"; !shared || !slices.ContainsFunc(o.items, same) {
			o.items = append(o.items, item)
		}
	}
}

// fields are a JSON object.
type fields map[string]any

// in returns the object under a key, which it adds if need be.
func (f fields) in(key string) fields {
	if f[key] == nil {
		f[key] = fields{}
	}
	return f[key].(fields)
}

func (f fields) name() string { return f.in("metadata")["name"].(string) }

// with sets a key, unless the value is empty.
func (f fields) with(key string, value any) fields {
	v := reflect.ValueOf(value)
	if empty := v.IsZero() || ((v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.Len() == 0); !empty {
		f[key] = value
	}
	return f
}

// convert gives a value another type, by way of JSON.
func convert[T any](from any) (to T) {
	text, err := json.Marshal(from)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		err = decoder.Decode(&to)
	}
	if err != nil {
		panic(fmt.Errorf("k8s: cannot make a %T: %w", to, err))
	}
	return to
}

func object(kind, name string, created int64) fields {
	return fields{"apiVersion": apiVersions[kind], "kind": kind, "metadata": fields{
		"name": name, "uid": uid(kind, name), "creationTimestamp": timestamp(created),
	}}
}

func namespaced(kind, name string, created int64) fields {
	o := object(kind, name, created)
	o.in("metadata")["namespace"] = "default"
	return o
}

// uid looks like a random UUID, so the order of UIDs says nothing of names or ages.
func uid(kind, identity string) string {
	b := sha256.Sum256([]byte(kind + "/" + identity))
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:16])
}

func timestamp(seconds int64) string {
	const startOf2025 = 1735689600
	return time.Unix(startOf2025+seconds, 0).UTC().Format(time.RFC3339)
}

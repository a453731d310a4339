package inspect

import (
	"fmt"
	"reflect"
	"sync"
)

// printedTypes are compared by their String methods, since their fields hold
// caches and pointers to shared tables that change while the value does not.
var printedTypes = map[string]bool{
	"time.Time":      true,
	"time.Location":  true,
	"math/big.Int":   true,
	"math/big.Rat":   true,
	"math/big.Float": true,
	"net/netip.Addr": true,
	"k8s.io/apimachinery/pkg/api/resource.Quantity": true,
}

// plumbing has the packages whose structs are no part of a scheduler's state:
// locks, contexts, loggers and metrics. They are shared on purpose, they change
// with every call, and other goroutines may be writing to them.
var plumbing = map[string]bool{
	"context": true, "log": true, "log/slog": true, "os": true, "sync": true, "testing": true,
	"github.com/go-logr/logr":                        true,
	"github.com/prometheus/client_golang/prometheus": true,
	"github.com/sirupsen/logrus":                     true,
	"go.uber.org/zap":                                true,
	"k8s.io/klog/v2":                                 true,
}

var syncMap = reflect.TypeFor[sync.Map]()

func isPlumbing(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return (t.Kind() == reflect.Struct || t.Kind() == reflect.Interface) && plumbing[t.PkgPath()] && t != syncMap
}

// A layout says which parts of a struct type are its state.
type layout struct {
	prints   bool   // the type is known only by how it prints
	zeroText string // how its zero value prints
	fields   []reflect.StructField
}

var layouts sync.Map // reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{prints: printedTypes[t.PkgPath()+"."+t.Name()]}
	if l.prints {
		l.zeroText = textOf(reflect.Zero(t))
	}
	for i := range t.NumField() {
		field := t.Field(i)
		if field.Name != "_" && !isPlumbing(t) && !isPlumbing(field.Type) {
			l.fields = append(l.fields, field)
		}
	}
	layouts.Store(t, l)
	return l
}

// textOf gives String a copy of v, since it may fill a cache.
func textOf(v reflect.Value) string {
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	return copied.Interface().(fmt.Stringer).String()
}

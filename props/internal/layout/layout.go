// Package layout knows which parts of a Go type are its state, and how to reach
// the state of types whose fields do not show it: atomics, times, big numbers
// and Kubernetes' quantities.
package layout

import (
	"reflect"
	"sync"
)

// A Type is a Go type with what is known about it.
type Type struct {
	reflect.Type
	Role   Role
	Fields []Field // of a struct, but for the blank ones
	Item   *Type   // what a pointer, slice, array, map or atomic holds
}

// A Field is a field of a struct.
type Field struct {
	Name  string
	Index int
	Type  *Type
}

// A Role says how a type holds its state.
type Role uint8

// The roles of types.
const (
	Plain    Role = iota // in its fields, items or bits
	Plumbing             // it has none: a lock, context, logger or metric, or a pointer to one
	Cache                // it has none: what a protobuf message keeps about its own type
	Atomic               // see [Load] and [Store]
	SyncMap              // see [Entries]
	Textual              // a time, zone or address: see [Text] and [SetText]
	Big                  // a number of math/big: see [Text] and [SetText]
	Quantity             // see [Amount], [Text] and [SetText]
)

// The fields of these types hold caches, and pointers to shared tables, that
// change while the value does not.
var roleOfType = map[string]Role{
	"sync.Map":       SyncMap,
	"time.Time":      Textual,
	"time.Location":  Textual,
	"net/netip.Addr": Textual,
	"math/big.Int":   Big,
	"math/big.Rat":   Big,
	"math/big.Float": Big,
}

// Plumbing is no part of a scheduler's state. It is shared on purpose, it changes
// with every call, and other goroutines may be writing to it.
//
// Saved failures of version 1 were printed without the Plumbing here, so a further
// package must take another role.
var roleOfPackage = map[string]Role{
	"context": Plumbing, "log": Plumbing, "log/slog": Plumbing, "os": Plumbing, "sync": Plumbing, "testing": Plumbing,
	"github.com/go-logr/logr":                        Plumbing,
	"github.com/prometheus/client_golang/prometheus": Plumbing,
	"github.com/sirupsen/logrus":                     Plumbing,
	"go.uber.org/zap":                                Plumbing,
	"k8s.io/klog/v2":                                 Plumbing,
	"google.golang.org/protobuf/internal/impl":       Cache,
	"sync/atomic":                                    Atomic,
}

func roleOf(t reflect.Type) Role {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer && t.Elem().Kind() != reflect.Pointer && roleOf(t.Elem()) == Plumbing:
		return Plumbing
	case kind != reflect.Struct && kind != reflect.Interface:
		return Plain
	case isQuantity(t):
		return Quantity
	}
	if role, ok := roleOfType[t.PkgPath()+"."+t.Name()]; ok {
		return role
	}
	return roleOfPackage[t.PkgPath()]
}

// Stateless reports whether the type's values are never entered.
func (t *Type) Stateless() bool { return t.Role == Plumbing || t.Role == Cache }

var known sync.Map // reflect.Type to *Type

var building sync.Mutex // so that each type has one *Type

// Of returns the layout of t, which is the same pointer on every call.
func Of(t reflect.Type) *Type {
	if l, ok := known.Load(t); ok {
		return l.(*Type)
	}
	building.Lock()
	defer building.Unlock()
	begun := map[reflect.Type]*Type{}
	l := build(t, begun)
	for t, l := range begun {
		known.Store(t, l)
	}
	return l
}

func build(t reflect.Type, begun map[reflect.Type]*Type) *Type {
	if l, ok := known.Load(t); ok {
		return l.(*Type)
	}
	if l := begun[t]; l != nil {
		return l
	}
	l := &Type{Type: t, Role: roleOf(t)}
	begun[t] = l
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		l.Item = build(t.Elem(), begun)
	case reflect.Struct:
		for i := range t.NumField() {
			if f := t.Field(i); f.Name != "_" && l.Role != Plumbing {
				l.Fields = append(l.Fields, Field{f.Name, i, build(f.Type, begun)})
			}
		}
	}
	if l.Role == Atomic {
		if load, ok := reflect.PointerTo(t).MethodByName("Load"); ok {
			l.Item = build(load.Type.Out(0), begun)
		} else {
			l.Role = Plain
		}
	}
	return l
}

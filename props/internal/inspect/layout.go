package inspect

import (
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

// A layout says which parts of a struct type are its state.
type layout struct {
	prints bool
	fields []reflect.StructField
}

var layouts sync.Map // reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{prints: printedTypes[t.PkgPath()+"."+t.Name()]}
	if t.PkgPath() != "sync" { // locks and pools are not state
		for field := range t.Fields() {
			if field.Name != "_" && field.Type.PkgPath() != "sync" {
				l.fields = append(l.fields, field)
			}
		}
	}
	layouts.Store(t, l)
	return l
}

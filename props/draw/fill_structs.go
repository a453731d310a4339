package draw

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// A filledField is a field that does not stay zero.
type filledField struct {
	reflect.StructField
	*recipe
	ruled bool
	share float64 // of its struct's spare room
}

// of returns the field of v, as a value that can be set even if it is unexported.
func (field *filledField) of(v reflect.Value) reflect.Value {
	if v = v.Field(field.Index[0]); field.IsExported() {
		return v
	}
	return reflect.NewAt(field.Type, v.Addr().UnsafePointer()).Elem()
}

func (p *plan) structRecipe(t reflect.Type, path string) *recipe {
	if t.ConvertibleTo(reflect.TypeFor[time.Time]()) {
		return leaf((*filler).fillTime)
	}
	if stored := p.storeRecipe(t, path); stored != nil {
		return stored
	}
	home := p.home
	fields := p.filledFields(t, path, func(field reflect.StructField) bool {
		return (field.IsExported() || t.Name() == "" || p.isOwn(field.PkgPath)) && !isProtobufState(t, field)
	})
	ruled := slices.ContainsFunc(fields, func(field filledField) bool {
		return field.ruled || (t.NumField() == 1 && p.types[field.Type] != nil)
	})
	if !ruled {
		if parsed := textRecipe(t, fields...); parsed != nil {
			p.home = home // a big.Int, say, is not what the root type is about
			return parsed
		}
	}
	for i, field := range fields {
		if !field.ruled && p.namesPod(field.StructField) {
			fields[i].recipe = leaf((*filler).fillObjectName)
		}
	}
	if len(fields) == 0 && t.Size() > 0 && !p.isOwn(t.PkgPath()) {
		return &recipe{}
	}
	return fieldsRecipe(fields)
}

// filledFields plans the fields of t that have a rule or are wanted.
func (p *plan) filledFields(t reflect.Type, path string, wanted func(reflect.StructField) bool) (fields []filledField) {
	for i := range t.NumField() {
		field := filledField{StructField: t.Field(i), recipe: &recipe{}}
		p.home = cmp.Or(p.home, t.PkgPath(), field.PkgPath)
		switch rule := p.forField(t, field.StructField); {
		case rule != nil:
			field.recipe, field.ruled = rule.recipe(field.Type, path+"."+field.Name), true
		case field.Name != "_" && wanted(field.StructField):
			field.recipe = p.recipeFor(field.Type, path+"."+field.Name)
		}
		if field.ruled || !field.staysZero() {
			fields = append(fields, field)
		}
	}
	return fields
}

func fieldsRecipe(fields []filledField) *recipe {
	var whole size
	var weights float64
	for _, field := range fields {
		whole, weights = whole.plus(field.size), weights+field.weight()
	}
	for i := range fields {
		fields[i].share = fields[i].weight() / max(weights, 1)
	}
	return &recipe{size: whole, fill: func(f *filler, v reflect.Value, room float64) {
		spare := max(room-whole.least, 0)
		for i := range fields {
			field := &fields[i]
			f.follow(field.recipe, field.of(v), field.least+float64(spare*field.share))
		}
	}}
}

// isOwn reports whether pkg is of the same module as the root type.
func (p *plan) isOwn(pkg string) bool { return pkg != "" && moduleOf(pkg) == moduleOf(p.home) }

// moduleOf guesses a package's module from its path, since a test binary need not
// list its modules.
func moduleOf(pkg string) string {
	parts := strings.Split(strings.TrimSuffix(pkg, "_test"), "/")
	n := 2 // as in volcano.sh/volcano
	switch host := parts[0]; {
	case !strings.Contains(host, "."):
		n = 1
	case strings.HasPrefix(host, "git"), host == "bitbucket.org", host == "codeberg.org", host == "golang.org":
		n = 3
	}
	return strings.Join(parts[:min(n, len(parts))], "/")
}

// isProtobufState reports whether a field is a generated message's bookkeeping.
func isProtobufState(owner reflect.Type, field reflect.StructField) bool {
	if field.IsExported() {
		return strings.HasPrefix(field.Name, "XXX_")
	}
	return strings.HasPrefix(owner.Field(0).Type.PkgPath(), "google.golang.org/protobuf/") && field.Tag == ""
}

var lockName = regexp.MustCompile(`(Lock|^lock|pinlock|Locker|[mM]utex)$`)

// isLock needs the name, because a struct that embeds a lock has its methods too.
func isLock(t reflect.Type) bool {
	if t.PkgPath() == "sync" {
		return t.Kind() == reflect.Struct && t != reflect.TypeFor[sync.Map]()
	}
	return reflect.PointerTo(t).Implements(reflect.TypeFor[sync.Locker]()) && lockName.MatchString(t.Name())
}

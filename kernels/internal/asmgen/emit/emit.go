// Package emit holds what the generators share. Above all, it names the fields,
// sizes and constants of the Go package that the assembly belongs to, as the
// compiler lists them in go_asm.h: Type_field, Type__size and const_Name.
package emit

import (
	"bytes"
	"flag"
	"log"
	"os"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// File runs the routines' generators, and writes the files that the flags name.
func File(routines ...func()) {
	ConstraintExpr("!purego")
	for _, routine := range routines {
		routine()
	}
	Generate()

	// avo's global context has no way to add an include.
	const include = `#include "textflag.h"`
	name := flag.Lookup("out").Value.String()
	text, err := os.ReadFile(name)
	if err == nil {
		err = os.WriteFile(name, bytes.Replace(text, []byte(include), []byte("#include \"go_asm.h\"\n"+include), 1), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// Field is the named field of the struct that base points to.
func Field(base reg.Register, name string) Mem { return FieldAt(Mem{Base: base}, name) }

// FieldAt is the named field of the struct at an address.
func FieldAt(address Mem, name string) Mem {
	address.Symbol = Symbol{Name: name}
	return address
}

// Named emits an instruction whose first operand is a named size or constant,
// which avo's own functions do not take. It counts every register as read, and
// the last as written.
func Named(opcode, name string, registers ...Op) {
	operands := append([]Op{constant{name: name}}, registers...)
	Instruction(&ir.Instruction{Opcode: opcode, Operands: operands, Inputs: registers, Outputs: registers[len(registers)-1:]})
}

// A constant embeds an integer only so that avo takes it for one.
type constant struct {
	U32
	name string
}

func (c constant) Asm() string { return "$" + c.name }

// Routine starts a routine that keeps no pointer.
func Routine(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

// Word loads a parameter that is a pointer or an integer.
func Word(param string) reg.Register { return Load(Param(param), GP64()) }

// Slice loads the start and the length of a parameter.
func Slice(param string) (base, n reg.Register) {
	return Load(Param(param).Base(), GP64()), Load(Param(param).Len(), GP64())
}

// Vector loads four floats.
func Vector(from Mem) reg.VecVirtual {
	v := YMM()
	VMOVUPD(from, v)
	return v
}

// Zero returns four zeros.
func Zero() reg.VecVirtual {
	v := YMM()
	VXORPD(v, v, v)
	return v
}

// Leave returns from a routine that used vector registers.
func Leave() {
	VZEROUPPER()
	RET()
}

// Ceiling generates the vector loops with which hwprofile measures a core's
// division throughput and bandwidth.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These match the constants of package probe.
const (
	chains     = 8
	blockBytes = 512
)

// A set is an instruction set.
type set struct {
	name   string
	bytes  int
	vector func() reg.VecVirtual
}

func main() {
	ConstraintExpr("!purego")
	for _, s := range []set{{"AVX2", 32, YMM}, {"AVX512", 64, ZMM}} {
		s.divide()
		s.sum()
	}
	Generate()
}

func (s set) divide() {
	TEXT("divide"+s.name, NOSPLIT, "func(q []float64, numerator float64, rounds int)")
	Doc(fmt.Sprintf("divide%s is dividePortable on the first %d values of q.", s.name, chains*s.bytes/8))
	Pragma("noescape")
	q := Mem{Base: Load(Param("q").Base(), GP64())}
	numerator := s.vector()
	VBROADCASTSD(Load(Param("numerator"), XMM()), numerator)

	var values [chains]reg.VecVirtual
	for i := range values {
		values[i] = s.vector()
		VMOVUPD(q.Offset(i*s.bytes), values[i])
	}
	eachRound(func() {
		for _, x := range values {
			VDIVPD(x, numerator, x)
		}
	})
	for i, x := range values {
		VMOVUPD(x, q.Offset(i*s.bytes))
	}
	VZEROUPPER()
	RET()
}

func (s set) sum() {
	TEXT("sum"+s.name, NOSPLIT, "func(lanes *[8]uint64, words []uint64, rounds int)")
	Doc(fmt.Sprintf("sum%s is sumPortable on at least one block, with the sum spread over lanes.", s.name))
	Pragma("noescape")
	first := Load(Param("words").Base(), GP64())
	end := Load(Param("words").Len(), GP64())
	LEAQ(Mem{Base: first, Index: end, Scale: 8}, end)

	var sums [chains]reg.VecVirtual
	for i := range sums {
		sums[i] = s.vector()
		VXORPD(sums[i], sums[i], sums[i])
	}
	eachRound(func() {
		block := GP64()
		MOVQ(first, block)
		Label("block")
		for i := range blockBytes / s.bytes {
			VPADDQ(Mem{Base: block, Disp: i * s.bytes}, sums[i%chains], sums[i%chains])
		}
		ADDQ(U32(blockBytes), block)
		CMPQ(block, end)
		JB(LabelRef("block"))
	})
	for _, sum := range sums[1:] {
		VPADDQ(sum, sums[0], sums[0])
	}
	VMOVUPD(sums[0], Mem{Base: Load(Param("lanes"), GP64())})
	VZEROUPPER()
	RET()
}

// eachRound emits a loop that runs body as often as the parameter rounds says.
func eachRound(body func()) {
	rounds := Load(Param("rounds"), GP64())
	JMP(LabelRef("next"))
	Label("round")
	body()
	Label("next")
	DECQ(rounds)
	JGE(LabelRef("round"))
}

// Ceiling generates the vector loops with which hwprofile measures a core's
// arithmetic, division and bandwidth.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

// These match the constants of package probe.
const (
	chains     = 12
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
		s.compute("divide", divide)
		s.compute("addMul", addMul)
		s.sum()
	}
	Generate()
}

// compute emits a loop that applies step to each chain's register in every round.
func (s set) compute(name string, step func(chain int, x, operand reg.VecVirtual)) {
	emit.Routine(name+s.name, "func(v []float64, operand float64, rounds int)")
	Doc(fmt.Sprintf("%s%s is %[1]sPortable on the first %[3]d values of v.", name, s.name, chains*s.bytes/8))
	v := Mem{Base: Load(Param("v").Base(), GP64())}
	operand := s.vector()
	VBROADCASTSD(Load(Param("operand"), XMM()), operand)

	var values [chains]reg.VecVirtual
	for i := range values {
		values[i] = s.vector()
		VMOVUPD(v.Offset(i*s.bytes), values[i])
	}
	eachRound(func() {
		// Alternating between the halves keeps adders and multipliers both fed.
		for i := range chains / 2 {
			step(i, values[i], operand)
			step(i+chains/2, values[i+chains/2], operand)
		}
	})
	for i, x := range values {
		VMOVUPD(x, v.Offset(i*s.bytes))
	}
	emit.Leave()
}

func divide(_ int, x, operand reg.VecVirtual) { VDIVPD(x, operand, x) }

func addMul(chain int, x, operand reg.VecVirtual) {
	if chain < chains/2 {
		VADDPD(operand, x, x)
	} else {
		VMULPD(operand, x, x)
	}
}

func (s set) sum() {
	emit.Routine("sum"+s.name, "func(parts *[8]uint64, words []uint64, rounds int)")
	Doc(fmt.Sprintf("sum%s is sumPortable on at least one block, with the sum spread over parts.", s.name))
	first := Load(Param("words").Base(), GP64())
	end := Load(Param("words").Len(), GP64())
	LEAQ(Mem{Base: first, Index: end, Scale: 8}, end)

	var sums [8]reg.VecVirtual
	for i := range sums {
		sums[i] = s.vector()
		VXORPD(sums[i], sums[i], sums[i])
	}
	eachRound(func() {
		block := GP64()
		MOVQ(first, block)
		Label("block")
		for i := range blockBytes / s.bytes {
			VPADDQ(Mem{Base: block, Disp: i * s.bytes}, sums[i%len(sums)], sums[i%len(sums)])
		}
		ADDQ(U32(blockBytes), block)
		CMPQ(block, end)
		JB(LabelRef("block"))
	})
	for _, sum := range sums[1:] {
		VPADDQ(sum, sums[0], sums[0])
	}
	VMOVUPD(sums[0], Mem{Base: emit.Word("parts")})
	emit.Leave()
}

// eachRound emits a loop that runs body as often as the parameter rounds says.
func eachRound(body func()) {
	rounds := emit.Word("rounds")
	JMP(LabelRef("next"))
	Label("round")
	body()
	Label("next")
	DECQ(rounds)
	JGE(LabelRef("round"))
}

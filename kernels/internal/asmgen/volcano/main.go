// Command volcano generates the vector routines of package volcanoasm.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

func main() {
	emit.File(func() { pour("pour4AVX2", 1) }, func() { pour("pour8AVX2", 2) }, func() { pour("pourAVX2", 0) }, climb)
}

// quadSize is that of a volcanoasm.Quad, and twice that of a Node.
const quadSize = 32

// The special ranks, as signed numbers.
const rankEmpty, rankSaturated = I32(-2), I32(-1)

// climb follows Tree.recompute of package volcanoasm, from one queue up to another.
func climb() {
	emit.Routine("climbAVX2", "func(branches, nodes *float64, count int, vectors *float64, divisors [][4]float64, from, until int32)")
	nodes, queue := emit.Word("nodes"), GP64()
	MOVLQSX(Load(Param("from"), GP32()), queue)
	oneBits, one := GP64(), XMM()
	MOVQ(U64(math.Float64bits(1)), oneBits)
	VMOVQ(oneBits, one)

	Label("queue")
	emit.Named("IMUL3Q", "Branch__size", queue, queue)
	ADDQ(emit.Word("branches"), queue)
	// These are offsets in nodes. Doubled, they are offsets in vectors.
	offset := func(field string) reg.Register {
		r := GP64()
		MOVLQSX(emit.Field(queue, field), r)
		SHLQ(U8(4), r)
		return r
	}
	node, first, end := offset("Branch_Node"), offset("Branch_First"), offset("Branch_Children")
	ADDQ(first, end)
	eachChild := func(label string, body func(child reg.Register)) {
		child := GP64()
		MOVQ(first, child)
		Label(label)
		body(child)
		emit.Named("ADDQ", "Node__size", child)
		CMPQ(child, end)
		JLT(LabelRef(label))
	}
	rankOf := func(child reg.Register) Mem { return emit.Field(nodes, "Node_rank").Idx(child, 1) }

	// The special ranks are NaNs as floats, for which VMINSD gives its other operand.
	common, least := GP64(), XMM()
	MOVQ(rankSaturated, common)
	VMOVAPD(one, least)
	eachChild("rank", func(child reg.Register) {
		rank := XMM()
		VMOVSD(rankOf(child), rank)
		VMINSD(least, rank, least)
		ANDQ(rankOf(child), common)
	})

	vectors, divisors, quads := emit.Word("vectors"), Load(Param("divisors").Base(), GP64()), Load(Param("divisors").Len(), GP64())
	shares := emit.Zero()
	Label("quad")
	sum := emit.Zero()
	eachChild("sum", func(child reg.Register) {
		scale, term := XMM(), YMM()
		VDIVSD(rankOf(child), least, scale)
		VMINSD(one, scale, scale)
		VBROADCASTSD(scale, term)
		VMULPD(Mem{Base: vectors, Index: child, Scale: 2}, term, term)
		VADDPD(term, sum, sum)
	})
	VMOVUPD(sum, Mem{Base: vectors, Index: node, Scale: 2})
	VDIVPD(Mem{Base: divisors}, sum, sum)
	VMAXPD(sum, shares, shares)
	stride := emit.Word("count")
	SHLQ(U8(5), stride)
	ADDQ(stride, vectors)
	ADDQ(U8(quadSize), divisors)
	DECQ(quads)
	JNZ(LabelRef("quad"))

	storeNode(Mem{Base: nodes, Index: node, Scale: 1}, shares, common)
	MOVLQSX(emit.Field(queue, "Branch_Parent"), queue)
	CMPL(queue.As32(), Load(Param("until"), GP32()))
	JNE(LabelRef("queue"))
	emit.Leave()
}

// storeNode is volcanoasm.NewNode of the greatest of the shares. The bits common
// to the children's ranks are rankSaturated only if all of them are. It branches,
// so that the next queue need not wait for the tests.
func storeNode(to Mem, shares reg.VecVirtual, common reg.Register) {
	share, other := XMM(), XMM()
	VEXTRACTF128(U8(1), shares, other)
	VMAXPD(other, shares.AsX(), share)
	VPERMILPD(U8(1), share, other)
	VMAXPD(other, share, share)
	VMOVSD(share, emit.FieldAt(to, "Node_Share"))

	CMPQ(common, I8(rankSaturated))
	JEQ(LabelRef("special"))
	MOVQ(rankEmpty, common)
	VPTEST(share, share)
	JZ(LabelRef("special"))
	VMOVSD(share, emit.FieldAt(to, "Node_rank"))
	JMP(LabelRef("stored"))
	Label("special")
	MOVQ(common, emit.FieldAt(to, "Node_rank"))
	Label("stored")
}

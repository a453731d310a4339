package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layouts of volcanoasm.Branch, Node and Quad.
const (
	branchParent, branchNode, branchFirst, branchChildren, branchSize = 8, 16, 20, 24, 32
	nodeShare, nodeRank, nodeSize                                     = 0, 8, 16
	quadSize                                                          = 32
)

// The special ranks, as signed numbers.
const rankEmpty, rankSaturated = I32(-2), I32(-1)

// climb follows Tree.recompute of package volcanoasm, from one queue up to another.
func climb() {
	TEXT("climbAVX2", NOSPLIT, "func(branches, nodes *float64, count int, vectors *float64, divisors [][4]float64, from, until int32)")
	Pragma("noescape")
	nodes, queue := pointer("nodes"), GP64()
	MOVLQSX(Load(Param("from"), GP32()), queue)
	oneBits, one := GP64(), XMM()
	MOVQ(U64(math.Float64bits(1)), oneBits)
	VMOVQ(oneBits, one)

	Label("queue")
	IMUL3Q(U8(branchSize), queue, queue)
	ADDQ(pointer("branches"), queue)
	// These are offsets in nodes. Doubled, they are offsets in vectors.
	offset := func(field int) reg.Register {
		r := GP64()
		MOVLQSX(Mem{Base: queue, Disp: field}, r)
		SHLQ(U8(4), r)
		return r
	}
	node, first, end := offset(branchNode), offset(branchFirst), offset(branchChildren)
	ADDQ(first, end)
	eachChild := func(label string, body func(child reg.Register)) {
		child := GP64()
		MOVQ(first, child)
		Label(label)
		body(child)
		ADDQ(U8(nodeSize), child)
		CMPQ(child, end)
		JLT(LabelRef(label))
	}
	rankOf := func(child reg.Register) Mem { return Mem{Base: nodes, Index: child, Scale: 1, Disp: nodeRank} }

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

	vectors, divisors, quads := pointer("vectors"), Load(Param("divisors").Base(), GP64()), Load(Param("divisors").Len(), GP64())
	shares, sum := YMM(), YMM()
	VXORPD(shares, shares, shares)
	Label("quad")
	VXORPD(sum, sum, sum)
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
	stride := Load(Param("count"), GP64())
	SHLQ(U8(5), stride)
	ADDQ(stride, vectors)
	ADDQ(U8(quadSize), divisors)
	DECQ(quads)
	JNZ(LabelRef("quad"))

	storeNode(Mem{Base: nodes, Index: node, Scale: 1}, shares, common)
	MOVLQSX(Mem{Base: queue, Disp: branchParent}, queue)
	CMPL(queue.As32(), Load(Param("until"), GP32()))
	JNE(LabelRef("queue"))
	VZEROUPPER()
	RET()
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
	VMOVSD(share, to.Offset(nodeShare))

	CMPQ(common, I8(rankSaturated))
	JEQ(LabelRef("special"))
	MOVQ(rankEmpty, common)
	VPTEST(share, share)
	JZ(LabelRef("special"))
	VMOVSD(share, to.Offset(nodeRank))
	JMP(LabelRef("stored"))
	Label("special")
	MOVQ(common, to.Offset(nodeRank))
	Label("stored")
}

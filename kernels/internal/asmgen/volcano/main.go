// Command volcano generates the vector routines of package volcanoasm.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

func main() { emit.File(pour, climb) }

const entitlementSizeLog2 = 7 // package volcanoasm asserts it

func pour() {
	emit.Routine("pourAVX2", "func(given, remainder *[4]float64, entitlements *float64, open []int32, parts *float64, moved, wanting *byte)")
	entitlements, parts, moved, wanting := emit.Word("entitlements"), emit.Word("parts"), emit.Word("moved"), emit.Word("wanting")
	open, n := emit.Slice("open")

	given := emit.Zero()
	remainder, j := emit.Vector(Mem{Base: emit.Word("remainder")}), GP64()
	XORQ(j, j)

	Label("queue")
	entitlement := GP64()
	MOVLQSX(Mem{Base: open, Index: j, Scale: 4}, entitlement)
	SHLQ(U8(entitlementSizeLog2), entitlement)
	ADDQ(entitlements, entitlement)

	before, after, scratch := emit.Vector(emit.Field(entitlement, "Entitlement_Deserved")), YMM(), YMM()
	VBROADCASTSD(Mem{Base: parts, Index: j, Scale: 8}, after)
	VMULPD(remainder, after, after)
	VADDPD(before, after, after)
	VMINPD(emit.Field(entitlement, "Entitlement_Ceiling"), after, after)
	VMAXPD(emit.Field(entitlement, "Entitlement_Guarantee"), after, after)
	VMOVUPD(after, emit.Field(entitlement, "Entitlement_Deserved"))

	// Both differences are negative exactly where the flag is due.
	VSUBPD(after, before, scratch)
	VSUBPD(scratch, given, given)
	mark(scratch, Mem{Base: moved, Index: j, Scale: 1})
	VSUBPD(emit.Field(entitlement, "Entitlement_Enough"), after, scratch)
	mark(scratch, Mem{Base: wanting, Index: j, Scale: 1})

	INCQ(j)
	CMPQ(j, n)
	JLT(LabelRef("queue"))

	VMOVUPD(given, Mem{Base: emit.Word("given")})
	emit.Leave()
}

// mark sets a bit of flag for each lane that is negative.
func mark(difference reg.VecVirtual, flag Mem) {
	lanes := GP32()
	VMOVMSKPD(difference, lanes)
	ORB(lanes.As8(), flag)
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

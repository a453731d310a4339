// Command storm generates the vector routines of package stormasm. Each is given
// a whole number of vectors, at least one.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/schedkern/schedkern/kernels/internal/asmgen/emit"
)

const lanes, laneSize = 4, 8

// firstBucket is stormasm.FirstBucket.
const firstBucket = 2

func main() { emit.File(sum, weigh, extremes, bucket, unpack) }

// rowSize loads the width of a row, in bytes.
func rowSize() reg.Register {
	width := emit.Word("width")
	SHLQ(U8(3), width)
	return width
}

// repeat emits a loop in which an index rises by step from 0 to the parameter n.
func repeat(step uint8, body func(i reg.Register)) (i reg.Register) {
	n, i := emit.Word("n"), GP64()
	XORQ(i, i)
	Label("loop")
	body(i)
	ADDQ(U8(step), i)
	CMPQ(i, n)
	JNE(LabelRef("loop"))
	return i
}

func at(base, i reg.Register) Mem { return Mem{Base: base, Index: i, Scale: laneSize} }

func broadcast(param string) reg.VecVirtual {
	v := YMM()
	VBROADCASTSD(Load(Param(param), XMM()), v)
	return v
}

func constant(value uint32) reg.VecVirtual {
	scalar := GP64()
	MOVQ(U32(value), scalar)
	return spread(scalar)
}

// spread copies an integer to every lane.
func spread(scalar reg.Register) reg.VecVirtual {
	v := YMM()
	VMOVQ(scalar, v.AsX())
	VPBROADCASTQ(v.AsX(), v)
	return v
}

func sum() {
	emit.Routine("sumAVX2", "func(total *[4]float64, cells *float64, width, n int)")
	row, size, total := emit.Word("cells"), rowSize(), constant(0)
	repeat(1, func(reg.Register) {
		VADDPD(Mem{Base: row}, total, total)
		ADDQ(size, row)
	})
	VMOVUPD(total, Mem{Base: emit.Word("total")})
	emit.Leave()
}

func weigh() {
	emit.Routine("weighAVX2", "func(sums, cells *float64, width, n int, weights *[4]float64)")
	sums, row, size, weights := emit.Word("sums"), emit.Word("cells"), rowSize(), emit.Vector(Mem{Base: emit.Word("weights")})
	repeat(lanes, func(i reg.Register) {
		// Each of these holds the front pairs of two rows, and then their back pairs.
		early, late := YMM(), YMM()
		for _, pairs := range []reg.Register{early, late} {
			a, b := YMM(), YMM()
			VMULPD(Mem{Base: row}, weights, a)
			VMULPD(Mem{Base: row, Index: size, Scale: 1}, weights, b)
			VHADDPD(b, a, pairs)
			LEAQ(Mem{Base: row, Index: size, Scale: 2}, row)
		}
		inner, outer := YMM(), YMM()
		VPERM2F128(U8(0x21), late, early, inner)
		VBLENDPD(U8(0b1100), late, early, outer)
		VADDPD(inner, outer, outer)
		VADDPD(at(sums, i), outer, outer)
		VMOVUPD(outer, at(sums, i))
	})
	emit.Leave()
}

func extremes() {
	emit.Routine("extremesAVX2", "func(least, greatest *[4]float64, xs *float64, n int)")
	xs := emit.Word("xs")
	least, greatest := emit.Vector(Mem{Base: xs}), emit.Vector(Mem{Base: xs})
	repeat(lanes, func(i reg.Register) {
		VMINPD(at(xs, i), least, least)
		VMAXPD(at(xs, i), greatest, greatest)
	})
	VMOVUPD(least, Mem{Base: emit.Word("least")})
	VMOVUPD(greatest, Mem{Base: emit.Word("greatest")})
	emit.Leave()
}

func bucket() {
	emit.Routine("bucketAVX2", "func(buckets *uint64, estimates *float64, existing *int64, n int, mostHeld, perCount int64, greatest, perUnit float64)")
	buckets, estimates, existing := emit.Word("buckets"), emit.Word("estimates"), emit.Word("existing")
	greatest, perUnit, first := broadcast("greatest"), broadcast("perUnit"), constant(firstBucket)
	mostHeld, perCount := spread(emit.Word("mostHeld")), spread(emit.Word("perCount"))
	repeat(lanes, func(i reg.Register) {
		v, narrow, fewer, tooMany, held := YMM(), XMM(), YMM(), YMM(), emit.Vector(at(existing, i))
		VSUBPD(at(estimates, i), greatest, v)
		VMULPD(perUnit, v, v)
		VCVTTPD2DQY(v, narrow)
		VPMOVZXDQ(narrow, v)
		VPADDQ(first, v, v)
		VPSUBQ(held, mostHeld, fewer)
		VPMULUDQ(perCount, fewer, fewer)
		VPADDQ(fewer, v, v)
		VPCMPGTQ(mostHeld, held, tooMany)
		VPANDN(v, tooMany, v)
		VMOVUPD(v, at(buckets, i))
	})
	emit.Leave()
}

func unpack() {
	emit.Routine("unpackAVX2", "func(objects *int, items *uint64, n int) (done int)")
	objects, items, lowerHalf, two := emit.Word("objects"), emit.Word("items"), constant(1<<31-1), constant(2)
	done := repeat(lanes, func(i reg.Register) {
		these, gaps := emit.Vector(at(items, i)), emit.Vector(at(items, i).Offset(laneSize))
		indices := YMM()
		VPAND(lowerHalf, these, indices)
		VMOVUPD(indices, at(objects, i))
		VPSUBD(these, gaps, gaps)
		VPSRLQ(U8(32), gaps, gaps)
		VPCMPGTQ(gaps, two, gaps)
		VTESTPD(gaps, gaps)
		JNZ(LabelRef("close"))
	})
	Label("close")
	Store(done, Return("done"))
	emit.Leave()
}

package main

import (
	"github.com/mmcloughlin/avo/operand"
)

// These two mirror vec.Moves.MoveAll. In one pass, each load would wait for the one before it. Loads
// limit them, so AVX-512 would gain nothing.
func moveKernels() {
	declare("findCellsSIMD(pairs []uint32, uniforms *float64, deadlines *uint32, spans *uint8, scaled *float64, cells, gapAt *uint32, clock, lastRow uint32)")
	emit(baseTarget(), findCells)
	declare("readCellsSIMD(pairs []uint32, scaled *float64, cells, gapAt *uint32, table *uint8, allGaps, rewards, gaps *float64, next *uint32, ends *uint8, idle uint64)")
	emit(baseTarget(), readCells)
}

func findCells(k *kernel) {
	k.parts = 1
	k.use("pairs", "uniforms", "deadlines", "spans", "scaled", "cells", "gapAt")
	clock, lastRow := ctx.XMM(), ctx.XMM()
	k.fill(parameter(ctx.Param("clock")), 4, clock)
	k.fill(parameter(ctx.Param("lastRow")), 4, lastRow)
	k.fullVectors(func() {
		var spans []operand.Mem
		for _, v := range k.visits(0, k.lanes()) {
			ctx.MOVLQZX(v.ofRun("pairs", 4), v.cell)
			ctx.ADDQ(v.cell, v.cell)
			spans = append(spans, operand.Mem{Base: k.pointers["spans"], Index: v.cell, Scale: 8})
		}
		first, count := k.loadTwo(spans, 0)
		scaled := k.mul(k.load("uniforms"), vector{count})
		k.store("scaled", scaled)
		cell := k.binary(ctx.VPADDQ, k.whole(scaled), vector{first})
		k.storeWords("cells", k.binary(ctx.VPADDQ, k.shift(ctx.VPSLLQ, cell, 2), cell)) // A cell is five numbers long.

		at := k.loadPacked("deadlines")[0]
		ctx.VPSUBD(clock, at, at)
		ctx.VPMINUD(lastRow, at, at)
		ctx.VPADDD(k.loadPacked("pairs")[0], at, at)
		storeFirst(at, 4*k.lanes(), k.element("gapAt", 4, 0))
	})
}

func readCells(k *kernel) {
	const aliasAt, endAt = 24, 12
	k.parts = 1
	k.use("scaled", "cells", "table", "ends")
	idle := k.scalar("idle")
	k.fullVectors(func() {
		var outcomes []operand.Mem
		runs := k.visits(0, k.lanes())
		for _, v := range runs {
			ctx.MOVLQZX(v.ofRun("cells", 4), v.cell)
			at := operand.Mem{Base: k.pointers["table"], Index: v.cell, Scale: 8}
			// Numbers from 0 up are in the order of their bits, so a sign says which outcome it is.
			before, border := ctx.GP64(), ctx.GP64()
			ctx.MOVQ(v.ofRun("scaled", 8), before)
			ctx.MOVQ(at, border)
			ctx.SUBQ(border, before)
			ctx.SARQ(operand.U8(63), before)
			ctx.LEAQ(operand.Mem{Base: v.cell, Index: before, Scale: 2}, v.cell)
			outcomes = append(outcomes, at.Offset(aliasAt))
		}
		for i, v := range runs {
			end := ctx.GP64()
			ctx.MOVBQZX(outcomes[i].Offset(endAt), end)
			ctx.MOVB(end.As8(), v.ofRun("ends", 1))
		}
		rewards, next := k.loadTwo(outcomes, 0)
		k.use("pairs", "rewards", "next")
		isIdle := k.compare(k.loadWords("pairs"), equal, idle) // Integers this small compare as floats do.
		k.store("rewards", vector{rewards})
		k.where(isIdle, vector{next}, k.loadWords("next"))
		k.storeWords("next", vector{next})

		k.inList = true
		k.use("gapAt", "allGaps", "gaps")
		gaps, _ := read(k.visits(0, k.lanes()), "gapAt", "allGaps", "")
		k.store("gaps", k.unless(isIdle, gaps))
	})
}

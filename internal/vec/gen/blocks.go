package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These kernels read lists that are laid out as [block][run][row]. Loads limit them at any width.
func blockKernels() {
	declare("gatherSIMD(blocks []uint32, cells, from *float64, rows int)")
	emit(baseTarget(), gatherBlocks)
	declare("blockTopsSIMD(blocks []uint32, tops, from *float64, rows int)")
	emit(baseTarget(), blockTops)
}

// gatherBlocks mirrors vec.Table.Gather.
func gatherBlocks(k *kernel) {
	k.use("cells")
	k.eachBlock(func(eachRow func(take func(row vector))) {
		column := k.index
		cell := ctx.GP64()
		ctx.MOVQ(column, cell)
		eachRow(func(row vector) {
			k.index = cell
			k.store("cells", row)
			k.index = column
			ctx.ADDQ(k.length, cell)
		})
	})
}

// blockTops mirrors vec.BlockTops.
func blockTops(k *kernel) {
	k.use("tops")
	lowest := k.number(math.Inf(-1))
	k.eachBlock(func(eachRow func(take func(row vector))) {
		top := k.copy(lowest)
		eachRow(func(row vector) { k.update(ctx.VMAXPD, row, top) })
		k.store("tops", top)
	})
}

// eachBlock emits step for a register of runs at a time, and then for single runs. Its eachRow reads as
// many rows at a time as there are runs, by a transposition, and gathers the rest.
func (k *kernel) eachBlock(step func(eachRow func(take func(row vector)))) {
	k.use("blocks")
	rows, size, own := parameter(ctx.Param("rows")), ctx.GP64(), ctx.Load(ctx.Param("from"), ctx.GP64())
	ctx.MOVQ(rows, size)
	ctx.IMULQ(k.length, size)
	k.parts = 1
	for _, k.filled = range []int{k.lanes(), 1} {
		k.whileFull(k.filled, k.length, func() {
			runs, left := k.visits(0, k.filled), ctx.GP64()
			ctx.MOVQ(rows, left)
			for _, v := range runs {
				ctx.MOVLQZX(v.ofRun("blocks", 4), v.cell)
				ctx.IMULQ(size, v.cell)
				ctx.LEAQ(operand.Mem{Base: own, Index: v.cell, Scale: 8}, v.cell)
				ctx.LEAQ(operand.Mem{Base: own, Index: left, Scale: 8}, own)
			}
			step(func(take func(row vector)) { k.readRows(runs, left, take) })
		})
	}
}

// readRows gives take the rows that begin at each run's cell, which holds an address.
func (k *kernel) readRows(runs []visit, rows reg.GPVirtual, take func(row vector)) {
	row, done := ctx.GP64(), newLabel()
	ctx.XORQ(row, row)
	at := make([]operand.Mem, len(runs))
	for i, v := range runs {
		at[i] = operand.Mem{Base: v.cell, Index: row, Scale: 8}
	}
	eachGroup := func(size int, read func()) {
		again, fewer := newLabel(), newLabel()
		place(again)
		ctx.CMPQ(rows, operand.U8(size))
		ctx.JB(fewer)
		read()
		ctx.ADDQ(operand.U8(size), row)
		ctx.SUBQ(operand.U8(size), rows)
		ctx.JNZ(again)
		ctx.JMP(done)
		place(fewer)
	}
	for size := len(runs); size > 1; size /= 2 {
		eachGroup(size, func() {
			for offset := 0; offset < 8*size; offset += 16 {
				first, second := k.loadTwo(at, offset)
				take(vector{first})
				take(vector{second})
			}
		})
	}
	eachGroup(1, func() {
		column := gathered{bytes: 8}
		for i, v := range runs {
			column.takeFrom(v.kernel, at[i])
		}
		take(column.fours)
	})
	place(done)
}

package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These kernels visit one cell per run. Plain loads and stores do that faster than the gather and
// scatter instructions. Stores are what limits them: a core takes one a cycle, or two to one line.

func cellKernels() {
	const parameters = "rows []uint32, height int, samples, cells []float64, counts *uint32, prior float64"
	define("averageSIMD("+parameters+")", func(k *kernel) { average(k, false) })
	define("averageWidthsSIMD("+parameters+", widths []float64)", func(k *kernel) { average(k, true) })
	define("averageListSIMD("+parameters+")", inList(func(k *kernel) { average(k, false) }))
	const ofNudge, ofGet = "(rows []uint32, targets, cells *float64, rate float64)", "(rows []uint32, out, cells *float64)"
	define("nudgeSIMD"+ofNudge, nudge)
	define("nudgeListSIMD"+ofNudge, inList(nudge))
	define("getSIMD"+ofGet, get)
	define("getListSIMD"+ofGet, inList(get))
	declare("gatherSIMD(blocks []uint32, cells, from []float64, rows int)")
	emit(baseTarget(), gatherBlocks)
}

func inList(body func(k *kernel)) func(k *kernel) {
	return func(k *kernel) {
		k.inList = true
		body(k)
	}
}

// get mirrors vec.Table.Get, where no run is skipped.
func get(k *kernel) {
	k.use("rows", "out", "cells")
	k.prepareToGather()
	k.rest(func() {
		values, _ := read(k.visits(0, k.filled), "rows", "cells", "")
		k.store("out", values)
	})
}

// nudge mirrors vec.Table.Nudge, where no run is skipped.
func nudge(k *kernel) {
	k.use("rows", "targets", "cells")
	k.prepareToGather()
	rate := k.scalar("rate")
	k.rest(func() {
		runs := k.visits(0, k.filled)
		old, _ := read(runs, "rows", "cells", "")
		scatter(runs, "cells", k.add(old, k.mul(k.sub(k.load("targets"), old), rate)))
	})
}

// average mirrors vec.Table.Average, for a register of runs at a time up to the first that is skipped.
func average(k *kernel, widths bool) {
	k.parts = 1
	k.use("rows", "cells", "counts")
	if widths {
		k.use("widths")
	}
	k.prepareToGather()
	one, zero, prior, height := k.number(1), k.number(0), k.scalar("prior"), k.scalar("height")
	update := func(skip operand.LabelRef) {
		// Integers this small compare as the float64 with the same bits do.
		k.jumpIfAny(k.compare(k.loadWords("rows"), atLeast, height), skip)
		runs := k.visits(0, k.filled)
		old, counts := read(runs, "rows", "cells", "counts")
		k.addOne(counts)
		n := k.add(k.each(func(_ int, out reg.VecVirtual) { ctx.VCVTDQ2PD(counts, out) }), prior)
		rate := k.div(one, n)
		k.where(k.compare(n, equal, one), old, zero)
		k.use("samples")
		value := k.horner(k.sub(k.load("samples"), old), rate, old)
		scatter(runs, "cells", value)
		if widths {
			scatter(runs, "widths", k.sqrt(rate))
		}
	}
	singly, skip := newLabel(), newLabel()
	for ; k.filled > 1; k.filled /= 2 {
		k.whileFull(k.filled, k.length, func() { update(singly) })
	}
	place(singly)
	k.whileFull(1, k.length, func() {
		update(skip)
		place(skip)
	})
}

// gatherBlocks mirrors vec.Table.Gather, for a register of runs at a time. As many rows at a time
// are a transposition, and the rest are gathered.
func gatherBlocks(k *kernel) {
	k.use("blocks", "cells")
	rows := parameter(ctx.Param("rows"))
	first := ctx.Load(ctx.Param("from").Base(), ctx.GP64())
	for _, width := range []int{k.lanes(), 1} {
		k.whileFull(width, k.length, func() {
			runs, column, cell, left := make([]visit, width), ctx.GP64(), ctx.GP64(), ctx.GP64()
			ctx.MOVQ(rows, left)
			ctx.MOVQ(first, column)
			for i := range runs {
				runs[i] = visit{k, ctx.GP64(), i, 0}
				ctx.MOVLQZX(runs[i].ofRun("blocks", 4), runs[i].cell)
				ctx.IMULQ(k.length, runs[i].cell)
				ctx.LEAQ(operand.Mem{Base: runs[i].cell, Index: k.index, Scale: 1, Disp: i}, runs[i].cell)
				ctx.IMULQ(left, runs[i].cell)
				runs[i].ahead = 0
			}
			ctx.MOVQ(k.index, cell)
			k.pointers["column"] = column
			eachGroup := func(group int, load func() vector) {
				again, done := newLabel(), newLabel()
				place(again)
				ctx.CMPQ(left, operand.U8(group))
				ctx.JB(done)
				for _, row := range load() {
					if to := (operand.Mem{Base: k.pointers["cells"], Index: cell, Scale: 8}); width == 1 {
						ctx.VMOVSD(row.AsX(), to)
					} else {
						ctx.VMOVUPD(row, to)
					}
					ctx.ADDQ(k.length, cell)
				}
				ctx.ADDQ(operand.U8(8*group), column)
				ctx.SUBQ(operand.U8(group), left)
				ctx.JNZ(again)
				place(done)
			}
			if width > 1 {
				eachGroup(width, func() vector { return transpose(runs, "column") })
			}
			eachGroup(1, func() vector {
				column := gathered{bytes: 8}
				for _, v := range runs {
					column.take(v, "column")
				}
				return column.fours
			})
		})
	}
}

// transpose loads as many neighbouring cells of each run as there are runs, and returns them cell
// by cell.
func transpose(runs []visit, table string) (cells vector) {
	var at []operand.Mem
	for _, v := range runs {
		at = append(at, v.ofCell(table, 8))
	}
	for cell := 0; cell < len(runs); cell += 2 {
		first, second := runs[0].loadTwo(at, 8*cell)
		cells = append(cells, first, second)
	}
	return cells
}

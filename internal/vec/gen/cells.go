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

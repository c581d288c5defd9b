package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/armsrace/armsrace/internal/vec/series"
)

func tableKernels() {
	for _, bonus := range []bool{false, true} {
		name, parameters := "SIMD(", ""
		if bonus {
			name, parameters = "BonusSIMD(", ", bonus []float64, scale float64"
		}
		define("argmax"+name+"rows []uint32, tops, cells []float64"+parameters+") bool", func(k *kernel) {
			argmax(k, scores(k, bonus))
		})
		defineForAVX2("unclearLeaders"+name+"rows []uint32, cells []float64"+parameters+") bool", func(k *kernel) {
			clearLeaders(k, scores(k, bonus))
		})
		define("breakTies"+name+"rows []uint32, count int, tops, uniforms, cells []float64"+parameters+")", func(k *kernel) {
			breakTies(k, scores(k, bonus))
		})
	}
	define("topsSIMD(tops, cells []float64)", func(k *kernel) {
		k.use("tops", "cells")
		k.loop(4, func() { k.store("tops", k.top("cells")) })
	})
	define("exploreSIMD(rows []uint32, uniforms []float64, chance, stretch, last float64)", explore)
	define("softmaxSIMD(firstRow, cells, from []float64, scale float64)", softmax)
	define("sampleSIMD(rows []uint32, uniforms, cells []float64)", sample)
	define("subScaledSIMD(factors, cells, other []float64)", subScaled)
}

// scores returns what emits the load of a row of vec.Scores.
func scores(k *kernel, bonus bool) func() vector {
	k.use("cells")
	if !bonus {
		return func() vector { return k.load("cells") }
	}
	k.use("bonus")
	scale := k.scalar("scale")[0]
	return func() vector {
		score := k.load("cells")
		if k.filled < k.lanes() || k.arm() {
			k.addProduct(score, k.load("bonus"), k.repeat(scale))
			return score
		}
		for i := range score {
			ctx.VFMADD231PD(k.element("bonus", 8, i), scale, score[i])
		}
		return score
	}
}

func argmax(k *kernel, load func() vector) {
	k.use("rows", "tops")
	ties := newFlags()
	step := func(packed bool) {
		lowest := math.Inf(-1)
		top, lead := k.max(load(), k.number(lowest)), k.newLead(lowest, packed)
		k.eachLaterRow("cells", func(row vector) {
			k.inGroups(k.paired(), func(first, end int) {
				score, top := load(), top[first:end]
				reached := k.compare(score, atLeast, top)
				if lead.change(first, end, reached, row, top); k.arm() {
					k.where(reached, top, score)
				} else {
					k.update(ctx.VMAXPD, score, top)
				}
			})
		})
		k.storeWords("rows", lead.row())
		k.inGroups(4, func(first, end int) {
			k.store("tops", k.add(top[first:end], k.number(0)))
			k.flag(ties, lead.near(first, top[first:]))
		})
	}
	tall := newLabel()
	if k.narrow() {
		most, cells := ctx.GP64(), ctx.Load(ctx.Param("cells").Len(), ctx.GP64())
		ctx.IMUL3Q(operand.U32(1<<narrowRowBits), k.length, most)
		ctx.CMPQ(cells, most)
		ctx.JA(tall)
	}
	if !k.arm() {
		k.parts = k.fit(8)
		k.fullVectors(func() { step(true) })
	}
	place(tall)
	k.loop(k.fit(4), func() { step(k.wide()) })
	returnAny(ties)
}

// narrowRowBits is how many bits of a score AVX2 can replace with one instruction.
const narrowRowBits = 16

// lead is the row that leads in each run, and the score that it beat. If it is packed, it has no
// rows: they stand in place of the scores' last bits, so that one move changes both.
type lead struct {
	*kernel
	rows, beaten vector
}

func (k *kernel) newLead(beaten float64, packed bool) lead {
	switch {
	case !packed:
		return lead{k, k.copy(k.bits(0)), k.copy(k.number(beaten))}
	case k.wide():
		return lead{kernel: k, beaten: k.copy(k.bits(math.Float64bits(beaten) >> series.RowBits))}
	}
	return lead{kernel: k, beaten: k.copy(k.number(beaten))}
}

func (l lead) change(first, end int, where mask, row, beaten vector) {
	switch {
	case l.rows != nil:
		l.where(where, l.beaten[first:end], beaten)
		l.where(where, l.rows[first:end], row)
	case l.wide():
		ctx.VPSHRDQ(operand.U8(series.RowBits), row[0], beaten[0], where[0], l.beaten[first])
	default:
		const lowestWords = operand.U8(0x11)
		both := l.register()
		ctx.VPBLENDW(lowestWords, row[0], beaten[0], both)
		l.where(where, l.beaten[first:end], vector{both})
	}
}

func (l lead) row() vector {
	switch {
	case l.rows != nil:
		return l.rows
	case l.wide():
		return l.shift(ctx.VPSRLQ, l.beaten, 64-series.RowBits)
	}
	return l.and(l.beaten, l.bits(1<<narrowRowBits-1))
}

// near holds where the beaten score equals top, as far as it was kept.
func (l lead) near(part int, top vector) mask {
	beaten := l.beaten[part:]
	switch {
	case l.rows != nil:
	case l.wide():
		beaten, top = l.shift(ctx.VPSLLQ, beaten, series.RowBits), l.and(top, l.bits(math.MaxUint64&^(1<<series.RowBits-1)))
	default:
		kept := l.bits(math.MaxUint64 &^ (1<<narrowRowBits - 1))
		beaten, top = l.and(beaten, kept), l.and(top, kept)
	}
	return l.compare(beaten, equal, top)
}

// top is the highest cell of each run.
func (k *kernel) top(table string) vector {
	top := k.copy(k.number(math.Inf(-1)))
	k.eachRow(table, func(vector) { k.update(ctx.VMAXPD, k.load(table), top) })
	return top
}

func explore(k *kernel) {
	k.use("rows", "uniforms")
	k.loop(4, func() {
		u := k.load("uniforms")
		random := k.whole(k.min(k.mul(u, k.scalar("stretch")), k.scalar("last")))
		explores, rows := k.compare(u, below, k.scalar("chance")), k.loadWords("rows")
		k.where(explores, rows, random)
		k.storeWords("rows", rows)
	})
}

func softmax(k *kernel) {
	k.use("cells", "from")
	k.loop(4, func() {
		top := k.top("from")
		if k.narrow() { // It has too few registers for the exponential beside the tops and totals.
			k.eachRow("cells", func(vector) { k.store("cells", k.mul(k.sub(k.load("from"), top), k.scalar("scale"))) })
			k.eachRow("cells", func(vector) { k.store("cells", k.exp(k.load("cells"))) })
		}
		total := k.copy(k.number(0))
		k.eachRow("cells", func(vector) {
			if k.narrow() {
				k.update(ctx.VADDPD, k.load("cells"), total)
				return
			}
			weight := k.exp(k.mul(k.sub(k.load("from"), top), k.scalar("scale")))
			k.store("cells", weight)
			k.update(ctx.VADDPD, weight, total)
		})
		share := k.div(k.number(1), total)
		k.eachRow("cells", func(vector) { k.store("cells", k.mul(k.load("cells"), share)) })
	})
}

func sample(k *kernel) {
	k.use("rows", "uniforms", "cells")
	k.loop(4, func() {
		u, passed, zero, one := k.load("uniforms"), k.copy(k.bits(0)), k.number(0), k.bits(1)
		k.eachRow("cells", func(vector) {
			k.inGroups(k.paired(), func(first, end int) {
				for i, share := range k.load("cells") {
					ctx.VSUBPD(share, u[first+i], u[first+i])
				}
				k.count(k.compare(u[first:], atLeast, zero), passed[first:end], one)
			})
		})
		k.storeWords("rows", passed)
	})
}

func subScaled(k *kernel) {
	k.use("factors", "cells", "other")
	k.loop(4, func() {
		negated := k.xor(k.load("factors"), k.number(math.Copysign(0, -1)))
		k.eachRow("cells", func(vector) {
			cells := k.load("cells")
			k.addProduct(cells, negated, k.load("other"))
			k.store("cells", cells)
		})
	})
}

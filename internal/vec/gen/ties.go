package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// breakTies mirrors vec.Scores.BreakTies.
func breakTies(k *kernel, load func() vector) {
	k.use("rows", "tops", "uniforms")
	if k.narrow() {
		k.parts = 4
		k.fullVectors(func() { breakTiesInWords(k, load) })
	}
	k.loop(k.fit(4), func() {
		top, tied, one := k.load("tops"), k.copy(k.number(0)), k.number(1)
		k.eachRow("cells", func(vector) { k.addWhere(k.compare(load(), equal, top), ctx.VADDPD, tied, one) })

		// The count to skip turns negative at the row to pick, and stays so to the last row.
		skip, negative := k.mul(tied, k.load("uniforms")), k.copy(k.bits(0))
		k.eachRow("cells", func(vector) {
			k.addWhere(k.compare(load(), equal, top), ctx.VSUBPD, skip, one)
			k.update(ctx.VPADDQ, k.shift(ctx.VPSRLQ, skip, 63), negative)
		})
		picked := k.binary(ctx.VPSUBQ, k.scalar("count"), negative)
		k.where(k.compare(skip, atLeast, k.number(0)), picked, k.bits(0)) // All scores are NaN.
		k.storeWords("rows", picked)
	})
}

// breakTiesInWords counts in 32 bits, which leaves AVX2 the registers for twice as many runs.
func breakTiesInWords(k *kernel, load func() vector) {
	words, top := *k, k.load("tops")
	words.parts /= 2
	// A word of reached is −1 where the score is the top one.
	eachRow := func(take func(i int, reached reg.VecVirtual)) {
		k.eachRow("cells", func(vector) {
			k.inGroups(2, func(first, _ int) {
				score := load()
				for i := range score {
					ctx.VCMPPD(operand.U8(equal), top[first+i], score[i], score[i])
				}
				take(first/2, k.upperWords(score)[0])
			})
		})
	}
	tied := words.copy(k.bits(0))
	eachRow(func(i int, reached reg.VecVirtual) { ctx.VPSUBD(reached, tied[i], tied[i]) })

	var skip vector
	k.inGroups(2, func(first, _ int) {
		exponent := k.bits(math.Float64bits(0x1p52) >> 32 * (1<<32 | 1))
		count := k.sub(k.interleave(tied[first/2:], exponent), k.number(0x1p52))
		skip = append(skip, k.upperWords(k.shift(ctx.VPSLLQ, k.whole(k.mul(count, k.load("uniforms"))), 32))...)
	})
	negative := words.copy(k.bits(0))
	eachRow(func(i int, reached reg.VecVirtual) {
		ctx.VPADDD(reached, skip[i], skip[i])
		ctx.VPSRLD(operand.U8(31), skip[i], reached)
		ctx.VPADDD(reached, negative[i], negative[i])
	})
	rows := k.register()
	ctx.VPBROADCASTD(parameter(ctx.Param("count")), rows)
	for i, picked := range words.binary(ctx.VPSUBD, words.repeat(rows), negative) {
		ctx.VPSIGND(negative[i], picked, picked) // If all scores are NaN, none is negative, and this gives 0.
		k.storeUpperWords("rows", i, picked)
	}
}

package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// clearLeaders mirrors vec.Scores.ClearLeaders. It compares the upper words of the scores as integers,
// twice as many to a register. Those of positive numbers are in the numbers' order.
func clearLeaders(k *kernel, load func() vector) {
	const bothWords, infinity = 1<<32 | 1, 0x7ff00000
	k.use("rows")
	k.parts = 4
	words := *k
	words.parts /= 2
	// The sign of each word stays set while every leader is clear.
	clearSoFar := k.bits(1<<64 - 1)[:1]
	step := func() {
		zero := words.bits(0)
		top, second, leader := k.upperWords(load()), words.copy(zero), words.copy(zero)
		words.update(ctx.VPMAXSD, zero, top)
		k.rowsFrom(1, bothWords, "cells", func(row vector) {
			score := k.upperWords(load())
			words.whereWordsAbove(score, top, leader, row)
			words.update(ctx.VPMAXSD, words.binary(ctx.VPMINSD, score, top), second)
			words.update(ctx.VPMAXSD, score, top)
		})
		finite := words.binary(ctx.VPSUBD, top, words.bits(infinity*bothWords))
		for i, both := range words.and(words.binary(ctx.VPSUBD, second, top), finite) {
			ctx.VANDPD(both, clearSoFar[0], clearSoFar[0])
			ctx.VMOVUPD(k.inOrderOfRuns(leader[i]), k.element("rows", 4, 2*i))
		}
	}
	// The last vector overlaps the one before it.
	again, done := newLabel(), newLabel()
	place(again)
	k.fullVectors(step)
	ctx.CMPQ(k.index, k.length)
	ctx.JE(done)
	ctx.LEAQ(operand.Mem{Base: k.length, Disp: -k.parts * k.lanes()}, k.index)
	ctx.JMP(again)
	place(done)

	k.parts = 1
	signs, unclear := k.shift(ctx.VPSRLQ, k.and(clearSoFar, k.shift(ctx.VPSLLQ, clearSoFar, 32)), 63), newFlags()
	k.flag(unclear, k.compare(signs, equal, k.number(0)))
	returnAny(unclear)
}

// upperWords packs the upper words of every two parts into one, in an order that inOrderOfRuns undoes.
func (k *kernel) upperWords(x vector) (words vector) {
	for i := 0; i < len(x); i += 2 {
		words = append(words, k.register())
		ctx.VSHUFPS(operand.U8(0b11_01_11_01), x[i+1], x[i], words[i/2])
	}
	return words
}

func (k *kernel) inOrderOfRuns(words reg.VecVirtual) reg.VecVirtual {
	switch {
	case k.wide():
		order := k.register()
		ctx.VMOVUPD(data(0, 2, 4, 6, 1, 3, 5, 7), order)
		ctx.VPERMQ(words, order, words)
	case k.narrow():
		ctx.VPERMQ(operand.U8(0b11_01_10_00), words, words)
	}
	return words
}

// whereWordsAbove sets the words of target to those of value, where x is above y as signed integers.
func (k *kernel) whereWordsAbove(x, y, target, value vector) {
	for i := range target {
		if k.wide() {
			above := ctx.K()
			ctx.VPCMPGTD(y[i], x[i], above)
			ctx.VMOVAPS(value[i], above, target[i])
			continue
		}
		above := k.register()
		ctx.VPCMPGTD(y[i], x[i], above)
		ctx.VBLENDVPS(above, value[i], target[i], target[i])
	}
}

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
	clearSoFar := k.bits(1<<64 - 1)[0]
	step := func() {
		zero := words.bits(0)
		top, second, leader := words.binary(ctx.VPMAXSD, k.upperWords(load()), zero), words.copy(zero), words.copy(zero)
		k.rowsFrom(1, bothWords, "cells", func(row vector) {
			score := k.upperWords(load())
			for i := range score {
				above := k.register()
				ctx.VPCMPGTD(top[i], score[i], above)
				ctx.VBLENDVPS(above, row[i], leader[i], leader[i])
			}
			words.update(ctx.VPMAXSD, words.binary(ctx.VPMINSD, score, top), second)
			words.update(ctx.VPMAXSD, score, top)
		})
		finite := words.binary(ctx.VPSUBD, top, words.bits(infinity*bothWords))
		for i, both := range words.and(words.binary(ctx.VPSUBD, second, top), finite) {
			ctx.VANDPD(both, clearSoFar, clearSoFar)
			k.storeUpperWords("rows", i, leader[i])
		}
	}
	// The last vector overlaps the one before it.
	again, done, unclear := newLabel(), newLabel(), ctx.GP32()
	place(again)
	k.fullVectors(step)
	ctx.CMPQ(k.index, k.length)
	ctx.JE(done)
	ctx.LEAQ(operand.Mem{Base: k.length, Disp: -k.parts * k.lanes()}, k.index)
	ctx.JMP(again)
	place(done)
	ctx.VMOVMSKPS(clearSoFar, unclear)
	ctx.XORL(operand.U32(0xff), unclear)
	returnAny(unclear)
}

// upperWords packs the upper words of every two parts into one, with its middle quarters swapped.
func (k *kernel) upperWords(x vector) (words vector) {
	for i := 0; i < len(x); i += 2 {
		words = append(words, k.register())
		ctx.VSHUFPS(operand.U8(0b11_01_11_01), x[i+1], x[i], words[i/2])
	}
	return words
}

// storeUpperWords writes register i of words that are in the order of upperWords, and uses it up.
func (k *kernel) storeUpperWords(name string, i int, words reg.VecVirtual) {
	ctx.VPERMQ(operand.U8(0b11_01_10_00), words, words)
	ctx.VMOVUPD(words, k.element(name, 4, 2*i))
}

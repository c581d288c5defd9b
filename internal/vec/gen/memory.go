package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// element is the address of a part of the current vector, in a slice of elements of some bytes.
func (k *kernel) element(name string, bytes, part int) operand.Mem {
	return operand.Mem{Base: k.pointers[name], Index: k.index, Scale: uint8(bytes), Disp: (k.firstPart + part) * k.lanes() * bytes}
}

// load reads the current vector of a []float64. Lanes past its end repeat the others.
func (k *kernel) load(name string) vector {
	return k.each(func(i int, out reg.VecVirtual) { k.fill(k.element(name, 8, i), 8*k.filled, out) })
}

func (k *kernel) store(name string, x vector) {
	for i, part := range x {
		storeFirst(part, 8*k.filled, k.element(name, 8, i))
	}
}

// loadWords reads the current vector of a []uint32, widened to 64 bits.
func (k *kernel) loadWords(name string) vector {
	if k.filled < k.lanes() || k.arm() {
		return k.unary(ctx.VPMOVZXDQ, k.loadPacked(name))
	}
	return k.each(func(i int, out reg.VecVirtual) { ctx.VPMOVZXDQ(k.element(name, 4, i), out) })
}

// loadPacked reads the current vector of a []uint32 as it is.
func (k *kernel) loadPacked(name string) vector {
	words := make(vector, k.parts)
	for i := range words {
		if words[i] = k.wordRegister(); k.arm() && k.filled == k.lanes() {
			ctx.VMOVSD(k.element(name, 4, i), words[i])
		} else {
			k.fill(k.element(name, 4, i), 4*k.filled, words[i])
		}
	}
	return words
}

// loadTwo reads two neighbouring numbers at an address for each lane of one part.
func (k *kernel) loadTwo(at []operand.Mem, offset int) (first, second reg.VecVirtual) {
	even, odd := k.register(), k.register()
	for lane, pairs := range []reg.VecVirtual{even, odd} {
		if k.fill(at[lane].Offset(offset), 16, pairs); k.narrow() {
			ctx.VINSERTF128(operand.U8(1), at[lane+2].Offset(offset), pairs, pairs)
		}
	}
	first, second = k.register(), k.register()
	ctx.VUNPCKLPD(odd, even, first)
	ctx.VUNPCKHPD(odd, even, second)
	return first, second
}

// storeWords writes the low 32 bits of each lane to a []uint32.
func (k *kernel) storeWords(name string, x vector) {
	if k.narrow() && len(x) > 1 {
		for i := 0; i < len(x); i += 2 {
			words := k.register()
			ctx.VSHUFPS(operand.U8(0b10_00_10_00), x[i+1], x[i], words)
			ctx.VPERMQ(operand.U8(0b11_01_10_00), words, words)
			ctx.VMOVUPD(words, k.element(name, 4, i))
		}
		return
	}
	for i, part := range x {
		words := k.wordRegister()
		if !k.narrow() {
			ctx.VPMOVQD(part, words)
		} else {
			words = ctx.YMM()
			ctx.VPSHUFD(operand.U8(0b1000), part, words)
			ctx.VPERMQ(operand.U8(0b1000), words, words)
		}
		storeFirst(words, 4*k.filled, k.element(name, 4, i))
	}
}

// wordRegister has 32 bits for each lane.
func (k *kernel) wordRegister() reg.VecVirtual {
	if k.wide() {
		return ctx.YMM()
	}
	return ctx.XMM()
}

// fill loads some bytes, as many times over as the register has room for.
func (k *kernel) fill(from operand.Mem, bytes int, out reg.VecVirtual) {
	switch {
	case bytes == int(out.Size()):
		ctx.VMOVUPD(from, out)
	case bytes == 32:
		ctx.VBROADCASTF64X4(from, out)
	case bytes == 16 && !k.wide():
		ctx.VBROADCASTF128(from, out)
	case bytes == 16:
		ctx.VBROADCASTF64X2(from, out)
	case bytes == 8:
		ctx.VPBROADCASTQ(from, out)
	default:
		ctx.VBROADCASTSS(from, out) // go vet takes VPBROADCASTD for a load of 8 bytes.
	}
}

// storeFirst stores the first bytes of a register.
func storeFirst(x reg.VecVirtual, bytes int, to operand.Mem) {
	switch bytes {
	case 4:
		ctx.VMOVSS(x.AsX(), to)
	case 8:
		ctx.VMOVSD(x.AsX(), to)
	case 16:
		ctx.VMOVUPD(x.AsX(), to)
	case 32:
		ctx.VMOVUPD(x.AsY(), to)
	default:
		ctx.VMOVUPD(x, to)
	}
}

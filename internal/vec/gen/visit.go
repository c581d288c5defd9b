package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// visit addresses the elements of one run.
type visit struct {
	*kernel
	cell reg.GPVirtual
	// ahead is how far the run is past the kernel's index, and counted how much of that is in cell.
	ahead, counted int
}

// visits returns some neighbouring runs, which are yet to be located.
func (k *kernel) visits(ahead, runs int) []visit {
	all := make([]visit, runs)
	for i := range all {
		all[i] = visit{k, ctx.GP64(), ahead + i, 0}
	}
	return all
}

// locate finds the cells of one run, or of two neighbours with a single load of their rows.
func locate(runs []visit, rows string) {
	if runs[0].inList {
		for i, v := range runs {
			ctx.MOVLQZX(v.ofRun(rows, 4), v.cell)
			runs[i].counted = v.ahead
		}
		return
	}
	if runs[0].arm() { // Its addresses have an index or a displacement, but not both.
		for i, v := range runs {
			ctx.MOVLQZX(v.ofRun(rows, 4), v.cell)
			armOnly("MADD")(v.length, v.index, v.cell, v.cell)
			ctx.LEAQ(operand.Mem{Base: v.cell, Disp: v.ahead}, v.cell)
			runs[i].counted = v.ahead
		}
		return
	}
	if first := runs[0]; len(runs) == 1 {
		ctx.MOVLQZX(first.ofRun(rows, 4), first.cell)
	} else {
		ctx.MOVQ(first.ofRun(rows, 4), runs[1].cell)
		ctx.MOVL(runs[1].cell.As32(), first.cell.As32())
		ctx.SHRQ(operand.U8(32), runs[1].cell)
	}
	for _, v := range runs {
		ctx.IMULQ(v.length, v.cell)
		ctx.ADDQ(v.index, v.cell)
	}
}

func (v visit) ofRun(name string, bytes int) operand.Mem {
	return operand.Mem{Base: v.pointers[name], Index: v.index, Scale: uint8(bytes), Disp: v.ahead * bytes}
}

func (v visit) ofCell(name string, bytes int) operand.Mem {
	return operand.Mem{Base: v.pointers[name], Index: v.cell, Scale: uint8(bytes), Disp: (v.ahead - v.counted) * bytes}
}

// prepareToGather loads the masks that [gathered.take] needs with AVX-512.
func (k *kernel) prepareToGather() {
	for lane := 1; k.wide() && lane < 4; lane++ {
		k.onlyLane[lane] = ctx.K()
		ctx.KMOVB(data(1<<lane), k.onlyLane[lane])
	}
}

// gathered collects elements of 4 or 8 bytes, four to a register.
type gathered struct {
	bytes, taken int
	fours        vector
}

func (g *gathered) take(v visit, table string) { g.takeFrom(v.kernel, v.ofCell(table, g.bytes)) }

func (g *gathered) takeFrom(k *kernel, from operand.Mem) {
	newRegister, broadcast, blend := ctx.YMM, ctx.VBROADCASTSD, ctx.VBLENDPD
	if g.bytes == 4 {
		newRegister, broadcast, blend = ctx.XMM, ctx.VPBROADCASTD, ctx.VPBLENDD
	} else if k.arm() {
		newRegister, broadcast = ctx.XMM, ctx.VMOVSD
	}
	lane := g.taken % 4
	if g.taken++; lane == 0 {
		g.fours = append(g.fours, newRegister())
	}
	switch four := g.fours[len(g.fours)-1]; {
	case lane == 0:
		broadcast(from, four)
	case k.arm():
		ctx.VMOVHPD(from, four, four)
	case k.wide():
		broadcast(from, k.onlyLane[lane], four)
	default:
		other := newRegister()
		broadcast(from, other)
		blend(operand.U8(1<<lane), other, four, four)
	}
}

// countAndTake collects an element in an integer register, and adds 1 to it there.
func (g *gathered) countAndTake(v visit, table string) {
	count := ctx.GP64()
	ctx.MOVLQZX(v.ofCell(table, 4), count)
	if g.taken++; g.taken == 1 {
		g.fours = vector{ctx.XMM()}
		ctx.VMOVD(count.As32(), g.fours[0])
	} else {
		ctx.VPINSRD(operand.U8(g.taken-1), count.As32(), g.fours[0], g.fours[0])
	}
	ctx.ADDQ(operand.U8(1), count)
	ctx.MOVL(count.As32(), v.ofCell(table, 4))
}

// whole returns what was collected as one register.
func (g *gathered) whole(k *kernel) reg.VecVirtual {
	first, last := g.fours[0], g.fours[len(g.fours)-1]
	if !k.wide() {
		return first
	}
	if g.bytes == 4 {
		words := ctx.YMM()
		ctx.VINSERTI128(operand.U8(1), last, first.AsY(), words)
		return words
	}
	numbers := ctx.ZMM()
	ctx.VINSERTF64X4(operand.U8(1), last, first.AsZ(), numbers)
	return numbers
}

// read returns the cells of one run or of a register of them, and their elements of a []uint32 that is
// laid out alike, to which it then adds 1. It leaves out either if it has no name.
func read(runs []visit, rows, table, counts string) (values vector, numbers reg.VecVirtual) {
	k, cells, numbered := runs[0].kernel, gathered{bytes: 8}, gathered{bytes: 4}
	for pair := range slices.Chunk(runs, 2) {
		locate(pair, rows)
		for _, v := range pair {
			if table != "" {
				cells.take(v, table)
			}
			switch {
			case counts == "":
			case v.arm():
				numbered.countAndTake(v, counts)
			default:
				numbered.take(v, counts)
				ctx.INCL(v.ofCell(counts, 4))
			}
		}
	}
	if table != "" {
		values = vector{cells.whole(k)}
	}
	if counts != "" {
		numbers = numbered.whole(k)
	}
	return values, numbers
}

// addOne adds 1 to each word in place.
func (k *kernel) addOne(words reg.VecVirtual) {
	const ones = 1<<32 | 1
	if k.arm() {
		ctx.VPADDD(k.bits(ones)[0], words, words)
	} else {
		ctx.VPADDD(data(ones, ones, ones, ones), words, words)
	}
}

func scatter(runs []visit, table string, x vector) {
	pair := x[0].AsX()
	for i, v := range runs {
		if i%2 == 1 {
			ctx.VMOVHPD(pair, v.ofCell(table, 8))
			continue
		}
		if i > 0 {
			extract := ctx.VEXTRACTF64X2
			if pair = ctx.XMM(); !v.wide() {
				extract = func(ops ...operand.Op) { ctx.VEXTRACTF128(ops[0], ops[1], ops[2]) }
			}
			extract(operand.U8(i/2), x[0], pair)
		}
		ctx.VMOVSD(pair, v.ofCell(table, 8))
	}
}

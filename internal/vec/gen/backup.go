package main

import (
	"math"
	"math/bits"
	"reflect"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/armsrace/armsrace/internal/vec/sparse"
)

// These kernels mirror vec.Rule. A vector holds the four actions of a block, so AVX-512 has nothing to add.

func backupKernels() {
	for _, rule := range []struct {
		name string
		of   func(backup) vector
	}{{"bellman", backup.bellman}, {"bernstein", backup.bernstein}, {"extended", backup.extended}} {
		declare(rule.name + "SweepSIMD(tops []float64, before, ahead *float64, model *sparse.Model, blocks *sparse.Block, q *float64, count int, gains *sparse.Range)")
		emit(baseTarget(), func(k *kernel) { sweep(k, rule.of) })
		declare(rule.name + "AnswerSIMD(queries []*sparse.Query, q []float64)")
		emit(baseTarget(), func(k *kernel) { answer(k, rule.of) })
	}
}

// field is the address of a field of a T. That of a slice holds the address of its first element.
func field[T any](base reg.Register, name string) operand.Mem {
	found, exists := reflect.TypeFor[T]().FieldByName(name)
	if !exists {
		panic("no field " + name)
	}
	return operand.Mem{Base: base, Disp: int(found.Offset)}
}

func sizeOf[T any]() operand.U32 { return operand.U32(reflect.TypeFor[T]().Size()) }

func loadInteger(from operand.Op) reg.Register {
	to := ctx.GP64()
	ctx.MOVQ(from, to)
	return to
}

func loadIndex(from operand.Mem) reg.Register {
	to := ctx.GP64()
	ctx.MOVLQZX(from, to)
	return to
}

// loadTwoIndexes takes one load, since loads are what limits these kernels.
func loadTwoIndexes(from operand.Mem) (first, second reg.Register) {
	low, both := ctx.GP64(), ctx.GP64()
	ctx.MOVQ(from, both)
	ctx.MOVL(both.As32(), low.As32())
	ctx.SHRQ(operand.U8(32), both)
	return low, both
}

func addressOf(m operand.Mem) reg.Register {
	to := ctx.GP64()
	ctx.LEAQ(m, to)
	return to
}

// backup is the state of emitting a rule for one block.
type backup struct {
	*kernel
	// ofModel returns a field of the model, which it may have to load.
	ofModel func(name string) reg.Register
	// value puts a place's value in every lane.
	value func(place reg.Register) vector
	// best is V(Best), and ceiling is MostReward + V(Unknown).
	best, ceiling func() vector
	block         reg.Register
	// rare holds what is to be emitted after the kernel's loops, so that the usual case takes no jump.
	rare *[]func()
}

func newBackup(k *kernel) backup {
	k.parts = sparse.Lanes / k.lanes()
	return backup{kernel: k, rare: new([]func())}
}

func (b backup) emitRare() {
	done := newLabel()
	ctx.JMP(done)
	for _, emit := range *b.rare {
		emit()
	}
	place(done)
}

func sweep(k *kernel, rule func(backup) vector) {
	b, model := newBackup(k), ctx.Load(ctx.Param("model"), ctx.GP64())
	k.use("ahead", "blocks", "q")
	ahead, q, held := k.pointers["ahead"], k.pointers["q"], map[string]reg.Register{}
	for _, name := range []string{"To", "Chances", "Order"} {
		held[name] = loadInteger(field[sparse.Model](model, name))
	}
	b.ofModel = func(name string) reg.Register { return held[name] }
	b.value = func(place reg.Register) vector { return k.broadcast(operand.Mem{Base: ahead, Index: place, Scale: 8}) }
	ceiling := k.add(k.broadcast(field[sparse.Model](model, "MostReward")), k.broadcast(operand.Mem{Base: ahead, Disp: 8 * sparse.Unknown}))
	best := k.broadcast(operand.Mem{Base: ahead, Disp: 8 * sparse.Best})
	b.ceiling, b.best = func() vector { return ceiling }, func() vector { return best }

	b.block = k.pointers["blocks"]
	b.eachBlock(ctx.Load(ctx.Param("count"), ctx.GP64()), q, rule)
	b.emitRare()
	findTops(b)
}

// eachBlock emits a rule for so many blocks, and stores Q at an address that it moves. It uses up count.
func (b backup) eachBlock(count, out reg.Register, rule func(backup) vector) {
	again := newLabel()
	place(again)
	for i, part := range rule(b) {
		ctx.VMOVUPD(part, b.part(operand.Mem{Base: out}, i))
	}
	ctx.ADDQ(sizeOf[sparse.Quad](), out)
	ctx.ADDQ(sizeOf[sparse.Block](), b.block)
	ctx.SUBQ(operand.U8(1), count)
	ctx.JNZ(again)
}

// findTops takes max Q(s, a) for a register of states at a time, and sums up their gains.
func findTops(b backup) {
	k := b.kernel
	k.use("tops", "before", "q", "gains", "model")
	q, stride := k.pointers["q"], loadInteger(field[sparse.Model](k.pointers["model"], "PerState"))
	ctx.SHLQ(operand.U8(quadBits), stride)
	k.parts = 1
	least, most, highest := k.number(math.Inf(1)), k.number(math.Inf(-1)), k.number(math.Inf(-1))
	for _, k.filled = range []int{k.lanes(), 1} {
		k.whileFull(k.filled, k.length, func() {
			end, states, again := addressOf(operand.Mem{Base: q, Index: stride, Scale: 1}), []operand.Mem{{Base: q}}, newLabel()
			tops := k.number(math.Inf(-1))
			place(again)
			for len(states) < k.lanes() {
				if last := states[len(states)-1]; k.filled == 1 {
					states = append(states, last)
				} else {
					states = append(states, operand.Mem{Base: addressOf(operand.Mem{Base: last.Base, Index: stride, Scale: 1})})
				}
			}
			k.update(ctx.VMAXPD, b.topsOfBlocks(states), tops)
			ctx.ADDQ(sizeOf[sparse.Quad](), q)
			ctx.CMPQ(q, end)
			ctx.JB(again)
			if k.filled > 1 {
				ctx.LEAQ(states[k.filled-1].Offset(int(sizeOf[sparse.Quad]())), q)
			}
			gains := k.sub(tops, k.load("before"))
			k.store("tops", tops)
			k.update(ctx.VMINPD, gains, least)
			k.update(ctx.VMAXPD, gains, most)
			k.update(ctx.VMAXPD, tops, highest)
		})
	}
	ctx.VMOVSD(b.across(ctx.VMINPD, least), field[sparse.Range](k.pointers["gains"], "Least"))
	ctx.VMOVSD(b.across(ctx.VMAXPD, most), field[sparse.Range](k.pointers["gains"], "Most"))
	ctx.VMOVSD(b.across(ctx.VMAXPD, highest), field[sparse.Range](k.pointers["gains"], "Top"))
}

// topsOfBlocks has, in each lane, the highest of the quad at an address.
func (b backup) topsOfBlocks(quads []operand.Mem) vector {
	load := func(quad operand.Mem) vector {
		out := b.register()
		ctx.VMOVUPD(quad, out)
		return vector{out}
	}
	// Even lanes get the higher of two neighbours in x, and odd lanes that in y.
	fold := func(x, y vector) vector { return b.max(b.binary(ctx.VUNPCKLPD, x, y), b.binary(ctx.VUNPCKHPD, x, y)) }
	if b.arm() {
		return b.max(fold(load(quads[0]), load(quads[1])), fold(load(b.part(quads[0], 1)), load(b.part(quads[1], 1))))
	}
	first, second := fold(load(quads[0]), load(quads[1]))[0], fold(load(quads[2]), load(quads[3]))[0]
	crossed := b.register()
	ctx.VPERM2F128(operand.U8(0x21), second, first, crossed)
	ctx.VBLENDPD(operand.U8(0b1100), second, first, first)
	return b.max(vector{first}, vector{crossed})
}

// across folds the lanes of a vector into its first.
func (b backup) across(op instruction, x vector) reg.Register {
	high, both, other := x[len(x)-1].AsX(), ctx.XMM(), ctx.XMM()
	if b.narrow() {
		high = ctx.XMM()
		ctx.VEXTRACTF128(operand.U8(1), x[0], high)
	}
	op(high, x[0].AsX(), both)
	ctx.VUNPCKHPD(both, both, other)
	op(other, both, both)
	return both
}

func answer(k *kernel, rule func(backup) vector) {
	b, again := newBackup(k), newLabel()
	place(again)
	k.use("queries")
	query := loadInteger(k.element("queries", 8, 0))
	values := loadInteger(operand.Mem{Base: loadInteger(field[sparse.Query](query, "Values"))})
	rowAt := func(name string) reg.Register {
		return addressOf(operand.Mem{Base: values, Index: loadIndex(field[sparse.Query](query, name)), Scale: 8})
	}
	row, shift, scale := rowAt("Row"), rowAt("Shift"), k.broadcast(field[sparse.Query](query, "Scale"))
	shifted := func(place operand.Mem) vector {
		inRow, inShift := place, place
		inRow.Base, inShift.Base = row, shift
		sum := k.broadcast(inRow)
		ctx.VFMADD231PD(k.broadcast(inShift)[0], scale[0], sum[0])
		return sum
	}
	b.value = func(place reg.Register) vector { return shifted(operand.Mem{Index: place, Scale: 8}) }
	fixed := func(place int) vector { return shifted(operand.Mem{Disp: 8 * place}) }
	inModel := func(name string) operand.Mem {
		return field[sparse.Model](loadInteger(field[sparse.Query](query, "Model")), name)
	}
	b.ofModel = func(name string) reg.Register { return loadInteger(inModel(name)) }
	b.ceiling = func() vector { return k.add(k.broadcast(inModel("MostReward")), fixed(sparse.Unknown)) }
	b.best = func() vector { return fixed(sparse.Best) }

	out := addressOf(operand.Mem{Base: ctx.Load(ctx.Param("q").Base(), ctx.GP64()), Index: loadInteger(field[sparse.Query](query, "Out")), Scale: 8})
	count, tops := b.ofModel("PerState"), k.copy(k.number(math.Inf(-1)))
	b.block = loadInteger(field[sparse.Query](query, "State"))
	ctx.IMULQ(count, b.block)
	ctx.IMULQ(loadInteger(sizeOf[sparse.Block]()), b.block)
	ctx.ADDQ(b.ofModel("Blocks"), b.block)
	b.eachBlock(count, out, func(b backup) vector {
		q := rule(b)
		k.update(ctx.VMAXPD, q, tops)
		return q
	})
	ctx.VMOVSD(b.across(ctx.VMAXPD, tops), field[sparse.Query](query, "Top"))
	ctx.ADDQ(operand.U8(1), k.index)
	ctx.CMPQ(k.index, ctx.Load(ctx.Param("queries").Len(), ctx.GP64()))
	ctx.JB(again)
	b.emitRare()
}

func (b backup) part(quad operand.Mem, i int) operand.Mem { return quad.Offset(8 * b.lanes() * i) }

func (b backup) ofBlock(name string) operand.Mem { return field[sparse.Block](b.block, name) }

func (b backup) loadQuad(quad operand.Mem) vector {
	return b.each(func(i int, out reg.VecVirtual) { ctx.VMOVUPD(b.part(quad, i), out) })
}

// with is op(x, the quad at an address).
func (b backup) with(op instruction, x vector, quad operand.Mem) vector {
	return b.each(func(i int, out reg.VecVirtual) { op(b.part(quad, i), x[i], out) })
}

// addProductWith adds x · the quad at an address to sum, in place.
func (b backup) addProductWith(sum, x vector, quad operand.Mem) {
	for i := range sum {
		ctx.VFMADD231PD(b.part(quad, i), x[i], sum[i])
	}
}

// quadBits is the logarithm of a quad's bytes.
const quadBits = 5

// chancesAt is the address of a column's chances, given its sparse.Offset.
func (b backup) chancesAt(offset reg.Register) operand.Mem {
	return operand.Mem{Base: b.ofModel("Chances"), Index: offset, Scale: 8}
}

// offsetOf is the sparse.Offset of the tile that a field of the block names.
func (b backup) offsetOf(name string) reg.Register {
	offset := loadIndex(b.ofBlock(name))
	ctx.SHLQ(operand.U8(bits.TrailingZeros32(sparse.Offset(1, 0))), offset)
	return offset
}

// eitherTiles emits own for a block that has its own tile. Otherwise models is to set the same vectors.
func (b backup) eitherTiles(own func() []vector, models func(results []vector)) []vector {
	other, done, end := newLabel(), newLabel(), ctx.GP64()
	ctx.MOVLQZX(b.ofBlock("End"), end)
	ctx.TESTL(end.As32(), end.As32())
	ctx.JNZ(other)
	results := own()
	place(done)
	*b.rare = append(*b.rare, func() {
		place(other)
		models(results)
		ctx.JMP(done)
	})
	return results
}

// eachTile emits step for each of the model's tiles that the block has, after it has made sums 0.
func (b backup) eachTile(sums vector, step func(offset reg.Register)) {
	for _, sum := range sums {
		ctx.VMOVAPD(b.number(0)[0], sum)
	}
	offset, end, again := b.offsetOf("First"), b.offsetOf("End"), newLabel()
	place(again)
	step(offset)
	ctx.ADDQ(operand.U8(sparse.Offset(1, 0)), offset)
	ctx.CMPQ(offset, end)
	ctx.JB(again)
}

// valuesAt returns those of the four places at an address.
func (b backup) valuesAt(places operand.Mem) (values [sparse.Lanes]vector) {
	for i := 0; i < len(values); i += 2 {
		even, odd := loadTwoIndexes(places.Offset(4 * i))
		values[i], values[i+1] = b.value(even), b.value(odd)
	}
	return values
}

// dot is Σ P(s′) f(V(s′)) over a tile.
func (b backup) dot(chances operand.Mem, values [sparse.Lanes]vector, f func(vector) vector) vector {
	var halves [2]vector
	for half := range halves {
		j := 2 * half
		halves[half] = b.with(ctx.VMULPD, f(values[j]), chances.Offset(j<<quadBits))
		b.addProductWith(halves[half], f(values[j+1]), chances.Offset((j+1)<<quadBits))
	}
	return b.add(halves[0], halves[1])
}

// expect sets sums to Σ P(s′) f(V(s′)) over the model's tiles.
func (b backup) expect(sums vector, f func(vector) vector) {
	b.eachTile(sums, func(offset reg.Register) {
		values := b.valuesAt(operand.Mem{Base: b.ofModel("To"), Index: offset, Scale: 1})
		b.update(ctx.VADDPD, b.dot(b.chancesAt(offset), values, f), sums)
	})
}

func itself(x vector) vector { return x }

func (b backup) bellman() vector {
	mean := b.eitherTiles(
		func() []vector { return []vector{b.dot(b.ofBlock("Chances"), b.valuesAt(b.ofBlock("To")), itself)} },
		func(results []vector) { b.expect(results[0], itself) },
	)[0]
	var leaps vector
	for two := range slices.Chunk(new(b.valuesAt(b.ofBlock("Leap")))[:], 2) {
		even, odd := two[0][0], two[1][0]
		if leaps = append(leaps, even); b.arm() {
			ctx.VUNPCKLPD(odd, even, even)
		} else {
			ctx.VBLENDPD(operand.U8(0b1010), odd, even, even)
		}
	}
	if b.narrow() {
		ctx.VBLENDPD(operand.U8(0b1100), leaps[1], leaps[0], leaps[0])
	}
	q := b.loadQuad(b.ofBlock("Reward"))
	b.addProductWith(q, leaps, b.ofBlock("Uncertainty"))
	return b.add(mean, q)
}

func (b backup) bernstein() vector {
	squareAround := func(mean vector) func(vector) vector {
		return func(value vector) vector {
			deviation := b.sub(value, mean)
			return b.mul(deviation, deviation)
		}
	}
	moments := b.eitherTiles(func() []vector {
		values := b.valuesAt(b.ofBlock("To"))
		mean := b.dot(b.ofBlock("Chances"), values, itself)
		return []vector{mean, b.dot(b.ofBlock("Chances"), values, squareAround(mean))}
	}, func(moments []vector) {
		b.expect(moments[0], itself)
		b.expect(moments[1], squareAround(moments[0]))
	})
	mean, variance := moments[0], moments[1]
	bonus := b.sqrt(b.with(ctx.VMULPD, b.with(ctx.VADDPD, variance, b.ofBlock("Variance")), b.ofBlock("Uncertainty")))
	return b.min(b.add(b.with(ctx.VADDPD, mean, b.ofBlock("Reward")), bonus), b.ceiling())
}

func (b backup) extended() vector {
	kept := b.eitherTiles(func() []vector { return []vector{b.keepByThreshold()} }, func(results []vector) { b.keepBySorting(results[0]) })[0]
	toMove, one, q := b.loadQuad(b.ofBlock("Uncertainty")), b.number(1), b.loadQuad(b.ofBlock("Reward"))
	b.addProduct(q, b.min(toMove, one), b.best())
	return b.add(b.unless(b.compare(toMove, atLeast, one), kept), q)
}

func (b backup) keepByThreshold() vector {
	var chances, sums [sparse.Lanes]vector
	values, first, toMove := b.valuesAt(b.ofBlock("To")), b.ofBlock("Chances"), b.loadQuad(b.ofBlock("Uncertainty"))
	for i, value := range values {
		chances[i] = b.loadQuad(first.Offset(i << quadBits))
		sums[i] = b.mul(b.sub(chances[i], toMove), value)
	}
	for i, value := range values {
		for j := range i {
			higher := b.register()
			ctx.VMAXPD(values[j][0], value[0], higher)
			b.addProduct(sums[i], chances[j], b.repeat(higher))
			b.addProduct(sums[j], chances[i], b.repeat(higher))
		}
	}
	return b.min(b.min(sums[0], sums[1]), b.min(sums[2], sums[3]))
}

// keepBySorting takes the columns to be in order. If they prove not to be, it sorts them and starts again.
func (b backup) keepBySorting(kept vector) {
	start, unsorted, done := newLabel(), newLabel(), newLabel()
	for _, part := range kept {
		ctx.VMOVAPD(b.number(0)[0], part)
	}
	for _, toMove := range b.loadQuad(b.ofBlock("Uncertainty")) {
		b.jumpIfAny(mask{b.isBelow(toMove, b.number(1)[0])}, start)
	}
	ctx.JMP(done) // Nothing is kept.
	place(unsorted)
	b.sortColumns()
	place(start)
	toMove, zero, last := b.loadQuad(b.ofBlock("Uncertainty")), b.number(0), b.number(math.Inf(-1))[0]
	b.eachTile(kept, func(tile reg.Register) {
		before, falls := last, b.number(0)[0]
		for j := range sparse.Lanes {
			offset := loadIndex(operand.Mem{Base: b.ofModel("Order"), Index: tile, Scale: 1, Disp: 4 * j})
			value := b.valueOfColumn(offset)
			short := b.with(ctx.VSUBPD, toMove, b.chancesAt(offset))
			for i := range toMove {
				ctx.VMAXPD(zero[i], short[i], toMove[i])
			}
			b.addProduct(kept, b.sub(toMove, short), value)
			ctx.VORPD(b.isBelow(value[0], before), falls, falls)
			before = value[0]
		}
		b.jumpIfAny(mask{falls}, unsorted)
		ctx.VMOVAPD(before, last)
	})
	place(done)
}

// valueOfColumn takes an element of Order.
func (b backup) valueOfColumn(offset reg.Register) vector {
	return b.value(loadIndex(operand.Mem{Base: b.ofModel("To"), Index: offset, Scale: 1}))
}

func (b backup) isBelow(x, y reg.VecVirtual) reg.VecVirtual {
	out := b.register()
	ctx.VCMPPD(operand.U8(below), y, x, out)
	return out
}

// sortColumns sorts the block's part of Order by insertion.
func (b backup) sortColumns() {
	insert, compare, swap, next := newLabel(), newLabel(), newLabel(), newLabel()
	inOrder := func(rank reg.Register) operand.Mem {
		return operand.Mem{Base: b.ofModel("Order"), Index: rank, Scale: 1}
	}
	column, sorted := operand.U8(sparse.Offset(0, 1)), b.offsetOf("First")
	ctx.JMP(next)
	place(insert)
	rank := loadInteger(sorted)
	value := b.valueOfColumn(loadIndex(inOrder(rank)))[0]
	place(compare)
	ctx.SUBQ(column, rank)
	b.jumpIfAny(mask{b.isBelow(value, b.valueOfColumn(loadIndex(inOrder(rank)))[0])}, swap)
	ctx.JMP(next)
	place(swap)
	two := operand.Mem{Base: addressOf(inOrder(rank))}
	low, high := ctx.GP64(), ctx.GP64()
	ctx.MOVLQZX(two, low)
	ctx.MOVLQZX(two.Offset(4), high)
	ctx.MOVL(high.As32(), two)
	ctx.MOVL(low.As32(), two.Offset(4))
	ctx.CMPQ(rank, b.offsetOf("First"))
	ctx.JA(compare)
	place(next)
	ctx.ADDQ(column, sorted)
	ctx.CMPQ(sorted, b.offsetOf("End"))
	ctx.JB(insert)
}

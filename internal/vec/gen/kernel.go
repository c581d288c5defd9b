package main

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var (
	ctx    *build.Context
	forArm bool
)

// target is a set of instructions.
type target int

const (
	avx512 target = iota
	avx2WithVAES
	avx2
	neon
)

func (t target) String() string { return []string{"AVX-512", "AVX2 with VAES", "AVX2", "NEON"}[t] }

// lanes is the number of float64 in a register.
func (t target) lanes() int { return []int{8, 4, 4, 2}[t] }

func (t target) wide() bool   { return t == avx512 }
func (t target) narrow() bool { return t == avx2 || t == avx2WithVAES }
func (t target) arm() bool    { return t == neon }

// kernel is the state of emitting one function for one target.
type kernel struct {
	target
	// parts is how many registers a vector has in the code being emitted. Their instructions
	// alternate, so that one part's latency hides behind another's work.
	parts int
	// firstPart is above 0 only within inGroups.
	firstPart int
	// filled is how many lanes of a register have a run of their own: all, but at the end of a loop.
	filled        int
	length, index reg.Register
	pointers      map[string]reg.Register
	// inList is set where a run's row is its cell, as in a table of one run.
	inList bool
	// onlyLane holds a mask for each of lanes 1 to 3, after prepareToGather.
	onlyLane [4]reg.Register
}

// levelOfAVX512 is vec.AVX512.
const levelOfAVX512 = 2

// define emits a function with a body for each target. Its first parameter is a slice, whose
// length [kernel.loop] covers.
func define(declaration string, body func(k *kernel)) {
	declare(declaration)
	emitIf := func(variable string, value uint8, t target) {
		otherwise := newLabel()
		ctx.CMPB(operand.NewDataAddr(operand.Symbol{Name: "·" + variable}, 0), operand.U8(value))
		ctx.JNE(otherwise)
		emit(t, body)
		place(otherwise)
	}
	if !forArm {
		emitIf("level", levelOfAVX512, avx512)
		if strings.HasSuffix(declaration, addressParameters) {
			emitIf("useVAES", 1, avx2WithVAES)
		}
	}
	emit(baseTarget(), body)
}

// defineForAVX2 is define for a function that no other level calls.
func defineForAVX2(declaration string, body func(k *kernel)) {
	if declare(declaration); forArm {
		ctx.RET()
		return
	}
	emit(avx2, body)
}

// baseTarget runs on every CPU of the architecture that has kernels at all.
func baseTarget() target {
	if forArm {
		return neon
	}
	return avx2
}

func emit(t target, body func(k *kernel)) {
	ctx.Comment(t.String())
	body(newKernel(t))
	if !t.arm() {
		ctx.VZEROUPPER()
	}
	ctx.RET()
}

func newKernel(t target) *kernel {
	k := &kernel{target: t, index: ctx.GP64(), pointers: map[string]reg.Register{}}
	k.parts, k.filled = 8/k.lanes(), k.lanes()
	k.length = ctx.Load(ctx.ParamIndex(0).Len(), ctx.GP64())
	ctx.XORQ(k.index, k.index)
	return k
}

func declare(declaration string) {
	declarations = append(declarations, declaration)
	name, signature, _ := strings.Cut(declaration, "(")
	ctx.Function(name)
	ctx.Attributes(attr.NOSPLIT)
	// Package vec's own types are unknown here, and one pointer is as good as another.
	ctx.SignatureExpr("func(" + pointerToOwnType.ReplaceAllString(signature, "*float64"))
}

var pointerToOwnType = regexp.MustCompile(`\*(sparse\.)?[A-Z]\w*`)

// fit is a number of parts, or half as many for AVX2, which has half the registers.
func (k *kernel) fit(parts int) int {
	if k.narrow() {
		return parts / 2
	}
	return parts
}

// loop emits step for every vector of the slices: first with some parts, and then for the rest.
func (k *kernel) loop(parts int, step func()) {
	if k.parts = parts; k.parts > 1 {
		k.fullVectors(step)
	}
	k.rest(step)
}

// rest emits step for one register at a time, then half a register, and so on. Masks would take
// fewer steps, but a load waits for a masked store to reach the cache, which stalls a small batch.
func (k *kernel) rest(step func()) {
	done := newLabel()
	for k.parts = 1; k.filled > 0; k.filled /= 2 {
		ctx.CMPQ(k.index, k.length)
		ctx.JE(done)
		k.whileFull(k.filled, k.length, step)
	}
	k.filled = k.lanes()
	place(done)
}

// paired is how many parts one instruction can load or store.
func (k *kernel) paired() int {
	if k.arm() {
		return 2
	}
	return 1
}

// inGroups emits step for a few parts of the vector at a time, which needs fewer registers.
func (k *kernel) inGroups(size int, step func(first, end int)) {
	parts, firstPart := k.parts, k.firstPart
	k.parts = min(size, parts)
	for first := 0; first < parts; first += size {
		k.firstPart = firstPart + first
		step(first, first+k.parts)
	}
	k.parts, k.firstPart = parts, firstPart
}

func (k *kernel) fullVectors(step func()) { k.whileFull(k.parts*k.lanes(), k.length, step) }

// whileFull emits step for as long as size more elements are left before the limit.
func (k *kernel) whileFull(size int, limit reg.Register, step func()) {
	again, done, end := newLabel(), newLabel(), ctx.GP64()
	place(again)
	ctx.LEAQ(operand.Mem{Base: k.index, Disp: size}, end)
	ctx.CMPQ(end, limit)
	ctx.JA(done)
	step()
	ctx.ADDQ(operand.U8(size), k.index)
	ctx.JMP(again)
	place(done)
}

// use loads the addresses of slice or pointer parameters, before the loop that reads them.
func (k *kernel) use(names ...string) {
	for _, name := range names {
		pointer := ctx.Param(name)
		if _, err := pointer.Base().Resolve(); err == nil {
			pointer = pointer.Base()
		}
		k.pointers[name] = ctx.Load(pointer, ctx.GP64())
	}
}

// parameter is the place of a parameter on the stack.
func parameter(component gotypes.Component) operand.Mem {
	resolved, err := component.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

// eachRow emits step for each row of the table that the slice parameter holds. Within it, loads
// and stores reach that row of any table. The row's number is given as an integer in every lane.
func (k *kernel) eachRow(table string, step func(row vector)) { k.rowsFrom(0, 1, table, step) }

// eachLaterRow is eachRow without the first row.
func (k *kernel) eachLaterRow(table string, step func(row vector)) { k.rowsFrom(1, 1, table, step) }

// rowsFrom gives step each row's number times unit.
func (k *kernel) rowsFrom(first, unit uint64, table string, step func(row vector)) {
	column, cell, again, done := k.index, ctx.GP64(), newLabel(), newLabel()
	end := ctx.Load(ctx.Param(table).Len(), ctx.GP64())
	row, one := k.bits(first*unit), k.bits(unit)
	ctx.MOVQ(column, cell)
	for range first {
		ctx.ADDQ(k.length, cell)
		ctx.CMPQ(cell, end)
		ctx.JAE(done)
	}
	k.index = cell
	place(again)
	step(row)
	ctx.VPADDQ(one[0], row[0], row[0])
	ctx.ADDQ(k.length, cell)
	ctx.CMPQ(cell, end)
	ctx.JB(again)
	place(done)
	k.index = column
}

var labels int

func newLabel() operand.LabelRef {
	labels++
	return operand.LabelRef(fmt.Sprintf("l%d", labels))
}

func place(label operand.LabelRef) { ctx.Label(string(label)) }

var (
	pool = map[string]operand.Mem{}
	// contents holds the words of each symbol in the pool.
	contents = map[string][]uint64{}
)

// data returns the address of read-only words, storing each sequence once.
func data(words ...uint64) operand.Mem {
	key := fmt.Sprint(words)
	if _, stored := pool[key]; !stored {
		pool[key] = ctx.StaticGlobal(fmt.Sprintf("c%d", len(pool)))
		contents[pool[key].Symbol.Name] = words
		ctx.DataAttributes(attr.RODATA | attr.NOPTR)
		for _, word := range words {
			ctx.AppendDatum(operand.U64(word))
		}
	}
	return pool[key]
}

func floats(numbers []float64) operand.Mem {
	words := make([]uint64, len(numbers))
	for i, number := range numbers {
		words[i] = math.Float64bits(number)
	}
	return data(words...)
}

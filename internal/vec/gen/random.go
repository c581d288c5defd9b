package main

import (
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/armsrace/armsrace/internal/vec/series"
)

const addressParameters = "rounds *[11][2]uint64, runs, slots, counts *uint32, low, high uint64)"

func randomKernels() {
	substitute()
	define("uniformSIMD(out []float64, "+addressParameters, func(k *kernel) {
		k.use("out", "rounds", "runs", "slots", "counts")
		k.loop(k.aesParts(), func() { k.store("out", k.uniform(k.encrypt(nil).first())) })
	})
	define("uniformPairSIMD(first, second []float64, "+addressParameters, func(k *kernel) {
		k.use("first", "second", "rounds", "runs", "slots", "counts")
		k.loop(k.aesParts(), func() {
			blocks := k.encrypt(nil)
			k.store("first", k.uniform(blocks.first()))
			k.store("second", k.uniform(blocks.second()))
		})
	})
	define("pullSIMD(out []float64, means, best, chosen, gaps *float64, pulls *uint32, "+addressParameters, func(k *kernel) { pull(k, "means") })
	define("countSIMD(out []float64, pulls *uint32, "+addressParameters, func(k *kernel) { pull(k, "") })
	define("normalSIMD(draws, means []float64, sd float64)", func(k *kernel) {
		k.use("draws", "means")
		finish := func(z vector) { k.store("draws", k.horner(z, k.scalar("sd"), k.load("means"))) }
		if k.narrow() {
			k.normalsInTwoPasses(finish)
		}
		k.loop(4, func() { finish(k.normalQuantile(func() vector { return k.load("draws") })) })
	})
	define("tryGammaSIMD(out, shapes []float64, "+addressParameters, tryGamma)
}

// pull mirrors vec.Addresses.Pull, or vec.Addresses.CountAndDraw if the means have no name. Visits keep the
// integer units busy and AES the vector units, so the visits of one stretch of runs go between the
// rounds that encrypt the stretch before it.
func pull(k *kernel, means string) {
	k.use(strings.Fields("out " + means + " pulls rounds runs slots counts")...)
	k.prepareToGather()
	visitor := *k
	visitor.index = ctx.GP64()
	ctx.XORQ(visitor.index, visitor.index)
	visit := func(part int) {
		visitor.parts, visitor.firstPart = 1, part
		runs := visitor.visits(part*k.lanes(), visitor.filled)
		chosen, counts := read(runs, "slots", means, "pulls")
		if means != "" {
			k.addOne(counts)
			visitor.use("chosen", "best", "gaps") // Only now are there registers for them.
			visitor.store("chosen", chosen)
			visitor.store("gaps", visitor.sub(visitor.load("best"), chosen))
		}
		storeFirst(counts, 4*len(runs), runs[0].ofRun("counts", 4))
	}
	draw := func(betweenRounds func(round int)) { k.store("out", k.uniform(k.encrypt(betweenRounds).first())) }
	if k.wide() || k.target == avx2WithVAES {
		stretch, limit := 4*k.lanes(), ctx.GP64()
		ctx.MOVQ(operand.U32(stretch), limit)
		ctx.CMPQ(limit, k.length)
		ctx.CMOVQHI(k.length, limit)
		visitor.whileFull(k.lanes(), limit, func() { visit(0) })
		k.parts = stretch / k.lanes()
		visitor.whileFull(stretch, k.length, func() {
			draw(func(round int) {
				if round%2 == 1 && round/2 < k.parts {
					visit(round / 2)
				}
			})
			ctx.ADDQ(operand.U8(stretch), k.index)
		})
	}
	visitor.rest(func() { visit(0) })
	k.loop(k.aesParts(), func() { draw(func(int) {}) })
}

// substitute applies the S-box of AES to each byte of a word. That is all that a last round does to
// a block of four equal columns, given a key of zeros.
func substitute() {
	declare("substituteSIMD(word *uint32)")
	word, state, zero := operand.Mem{Base: ctx.Load(ctx.Param("word"), ctx.GP64())}, ctx.XMM(), ctx.XMM()
	ctx.VPBROADCASTD(word, state)
	if ctx.VXORPD(state, state, zero); forArm {
		armOnly("AESE")(zero, state, state)
	} else {
		ctx.VAESENCLAST(zero, state, state)
	}
	ctx.VMOVSS(state, word)
	ctx.RET()
}

// aesParts keeps eight registers of blocks under way, which hides the latency of a round.
func (k *kernel) aesParts() int {
	if k.target == avx2 {
		return 2
	}
	return 4
}

// blocks holds a 128-bit block for each lane of a vector: those of even lanes, and those of odd.
type blocks struct {
	k         *kernel
	even, odd vector
	// crossed is set if of every two parts, the first has both lower halves and the second both upper ones.
	crossed bool
}

func (b blocks) first() vector  { return b.inOrder(b.k.binary(ctx.VUNPCKLPD, b.even, b.odd)) }
func (b blocks) second() vector { return b.inOrder(b.k.binary(ctx.VUNPCKHPD, b.even, b.odd)) }

func (b blocks) inOrder(x vector) vector {
	if !b.crossed {
		return x
	}
	return b.k.each(func(i int, out reg.VecVirtual) {
		if i%2 == 0 {
			ctx.VINSERTF128(operand.U8(1), x[i+1].AsX(), x[i], out)
		} else {
			ctx.VPERM2F128(operand.U8(0x31), x[i], x[i-1], out)
		}
	})
}

// addresses returns the blocks after the first round. That is a plain xor, so the words that all lanes
// share join its key.
func (k *kernel) addresses(key operand.Mem, crossed bool) blocks {
	var low, high vector
	if crossed {
		low = k.interleave(k.loadEights("runs"), k.loadEights("slots"))
	} else {
		low = k.or(k.loadWords("runs"), k.shift(ctx.VPSLLQ, k.loadWords("slots"), 32))
	}
	low = k.xor(low, k.shared(ctx.VXORPD, k.scalar("low"), k.broadcast(key)))
	if crossed {
		high = k.interleave(k.loadEights("counts"), k.bits(0))
	} else {
		high = k.loadWords("counts")
	}
	high = k.xor(high, k.shared(ctx.VXORPD, k.scalar("high"), k.broadcast(key.Offset(8))))
	return blocks{k, k.binary(ctx.VUNPCKLPD, low, high), k.binary(ctx.VUNPCKHPD, low, high), crossed}
}

// loadEights reads the current vector of a []uint32 with AVX2, two parts to a register.
func (k *kernel) loadEights(name string) (words vector) {
	for part := 0; part < k.parts; part += 2 {
		words = append(words, k.register())
		ctx.VMOVDQU(k.element(name, 4, part), words[part/2])
	}
	return words
}

// interleave pairs the words of x with those of y, which makes two crossed parts of each register.
func (k *kernel) interleave(x, y vector) vector {
	return k.each(func(i int, out reg.VecVirtual) {
		[]instruction{ctx.VPUNPCKLDQ, ctx.VPUNPCKHDQ}[i%2](y[i/2], x[i/2], out)
	})
}

// encrypt mirrors vec.Addresses.encrypt. BetweenRounds, unless nil, emits other work after each round.
func (k *kernel) encrypt(betweenRounds func(round int)) blocks {
	rounds := operand.Mem{Base: k.pointers["rounds"]}
	if k.arm() {
		return k.encryptOnArm(rounds)
	}
	// Crossed parts take fewer shuffles, but their wide loads would wait for the stores of other work.
	b := k.addresses(rounds, k.narrow() && k.parts > 1 && betweenRounds == nil)
	var states vector
	for _, part := range append(append(vector{}, b.even...), b.odd...) {
		if k.target != avx2 {
			states = append(states, part)
			continue
		}
		// Without VAES, an instruction encrypts only one block.
		upper := ctx.YMM()
		ctx.VEXTRACTF128(operand.U8(1), part, upper.AsX())
		states = append(states, part, upper)
	}
	for round := 1; round <= 10; round++ {
		key := k.register()
		if k.target == avx2 {
			key = ctx.XMM()
		}
		k.fill(rounds.Offset(16*round), 16, key)
		for _, register := range states {
			state := reg.Register(register)
			if k.target == avx2 {
				state = register.AsX()
			}
			if round < 10 {
				ctx.VAESENC(key, state, state)
			} else {
				ctx.VAESENCLAST(key, state, state)
			}
		}
		if betweenRounds != nil {
			betweenRounds(round)
		}
	}
	if k.target == avx2 {
		join := func(_ int, out reg.VecVirtual) {
			ctx.VINSERTF128(operand.U8(1), states[1].AsX(), states[0], out)
			states = states[2:]
		}
		b.even, b.odd = k.each(join), k.each(join)
	}
	return b
}

// encryptOnArm adds each key at the start of a round, where x86 adds it at the end.
func (k *kernel) encryptOnArm(rounds operand.Mem) blocks {
	low, high := k.binary(ctx.VPUNPCKLDQ, k.loadPacked("runs"), k.loadPacked("slots")), k.loadWords("counts")
	b := blocks{k: k, even: k.binary(ctx.VUNPCKLPD, low, high), odd: k.binary(ctx.VUNPCKHPD, low, high)}
	states := slices.Concat(b.even, b.odd)
	for round := range 11 {
		key := k.register()
		if ctx.VMOVUPD(rounds.Offset(16*round), key); round == 0 {
			ctx.VXORPD(k.shared(ctx.VUNPCKLPD, k.scalar("low"), k.scalar("high"))[0], key, key)
		}
		for _, state := range states {
			if round == 10 {
				ctx.VXORPD(key, state, state)
			} else if armOnly("AESE")(key, state, state); round < 9 {
				armOnly("AESMC")(state, state) // CPUs fuse the two if they are adjacent.
			}
		}
	}
	return b
}

// shared computes once what every part would compute alike.
func (k *kernel) shared(op instruction, x, y vector) vector {
	register := k.register()
	op(y[0], x[0], register)
	return k.repeat(register)
}

// uniform mirrors vec.uniformOf.
func (k *kernel) uniform(bits vector) vector {
	return k.sub(k.or(k.shift(ctx.VPSRLQ, bits, 12), k.number(1)), k.number(series.BelowOne))
}

func tryGamma(k *kernel) {
	k.use("out", "shapes", "rounds", "runs", "slots", "counts")
	k.loop(k.fit(2), func() {
		blocks := k.encrypt(nil)
		u := k.uniform(blocks.second())
		first := k.uniform(blocks.first())
		z := k.normalQuantile(func() vector { return first })
		d := k.sub(k.load("shapes"), k.number(1./3))
		root := k.add(k.number(1), k.div(z, k.sqrt(k.mul(k.number(9), d))))
		v, square := k.mul(k.mul(root, root), root), k.mul(z, z)
		exponent := k.horner(k.add(k.log(v), k.sub(k.number(1), v)), d, k.mul(square, k.number(0.5)))
		squeeze := k.fma(k.mul(square, square), k.number(-series.GammaSqueeze), k.number(1))
		out := k.copy(k.number(-1))
		k.where(k.compare(u, below, k.max(k.exp(exponent), squeeze)), out, k.mul(d, v))
		k.store("out", out)
	})
}

package main

import "github.com/mmcloughlin/avo/reg"

func episodeKernels() {
	define("combineSIMD(out []uint32, offsets, high, low *uint32, given *bool, base, otherwise uint64)", combine)
	define("addScaledUnlessSIMD(out []float64, x, y *float64, marks *uint8, scale float64, mark uint64)", addScaledUnless)
	define("accrueEpisodesSIMD(regrets []float64, earnings, histories, gaps, rewards, misses *float64)", accrueEpisodes)
}

// bytesEqual holds where the current vector of a []uint8 equals x. The vector must be full.
func (k *kernel) bytesEqual(name string, x vector) mask {
	// Integers this small compare as the float64 with the same bits do.
	return k.compare(k.each(func(i int, out reg.VecVirtual) { ctx.VPMOVZXBQ(k.element(name, 1, i), out) }), equal, x)
}

// combine mirrors vec.Combine.
func combine(k *kernel) {
	k.use("out", "offsets", "high", "low", "given")
	base, otherwise, zero := k.scalar("base"), k.scalar("otherwise"), k.bits(0)
	k.fullVectors(func() {
		sum := k.binary(ctx.VPADDQ, k.multiplyWords(k.loadWords("high"), base), k.loadWords("low"))
		k.where(k.bytesEqual("given", zero), sum, otherwise)
		k.storeWords("out", k.binary(ctx.VPADDQ, sum, k.loadWords("offsets")))
	})
}

// multiplyWords leaves the product of two integers in the low word of each lane.
func (k *kernel) multiplyWords(x, y vector) vector {
	if k.arm() {
		return k.binary(ctx.VPMULLD, x, y)
	}
	return k.binary(ctx.VPMULUDQ, x, y)
}

// addScaledUnless mirrors vec.AddScaledUnless.
func addScaledUnless(k *kernel) {
	k.use("out", "x", "y", "marks")
	scale, mark := k.scalar("scale"), k.scalar("mark")
	k.fullVectors(func() {
		x := k.load("x")
		sum := k.fma(k.load("y"), scale, x)
		k.where(k.bytesEqual("marks", mark), sum, x)
		k.store("out", sum)
	})
}

// accrueEpisodes mirrors vec.AccrueEpisodes.
func accrueEpisodes(k *kernel) {
	k.use("regrets", "earnings", "histories", "gaps", "rewards", "misses")
	k.loop(k.fit(4), func() {
		k.store("regrets", k.add(k.load("regrets"), k.load("gaps")))
		k.store("earnings", k.add(k.load("earnings"), k.load("rewards")))
		history := k.load("histories")
		hit := k.unless(k.compare(k.number(0), below, k.load("misses")), k.copy(k.number(1)))
		k.store("histories", k.add(history, k.add(history, hit)))
	})
}

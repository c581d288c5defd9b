package main

import "github.com/mmcloughlin/avo/reg"

func episodeKernels() {
	declare("combineSIMD(out []uint32, offsets, high, low *uint32, given *bool, base, otherwise uint32)")
	emit(baseTarget(), combine)
	define("addScaledUnlessSIMD(out []float64, x, y *float64, marks *uint8, scale float64, mark uint64)", addScaledUnless)
	define("accrueEpisodesSIMD(regrets []float64, earnings, histories, gaps, rewards, misses *float64)", accrueEpisodes)
}

// combine mirrors vec.Combine, with two words to a lane. To multiply by a flag is to choose.
func combine(k *kernel) {
	k.use("out", "offsets", "high", "low", "given")
	base, otherwise := k.register(), k.register()
	k.fill(parameter(ctx.Param("base")), 4, base)
	k.fill(parameter(ctx.Param("otherwise")), 4, otherwise)
	k.whileFull(2*k.lanes(), k.length, func() {
		sum, given := k.register(), k.register()
		ctx.VPMOVZXBD(k.element("given", 1, 0), given)
		ctx.VPMULLD(k.element("high", 4, 0), base, sum)
		ctx.VPADDD(k.element("low", 4, 0), sum, sum)
		ctx.VPSUBD(otherwise, sum, sum)
		ctx.VPMULLD(given, sum, sum)
		ctx.VPADDD(otherwise, sum, sum)
		ctx.VPADDD(k.element("offsets", 4, 0), sum, sum)
		ctx.VMOVUPD(sum, k.element("out", 4, 0))
	})
}

// addScaledUnless mirrors vec.AddScaledUnless.
func addScaledUnless(k *kernel) {
	k.use("out", "x", "y", "marks")
	scale, mark := k.scalar("scale"), k.scalar("mark")
	k.fullVectors(func() {
		x := k.load("x")
		sum := k.fma(k.load("y"), scale, x)
		marks := k.each(func(i int, out reg.VecVirtual) { ctx.VPMOVZXBQ(k.element("marks", 1, i), out) })
		k.where(k.compare(marks, equal, mark), sum, x) // Integers this small compare as floats do.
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

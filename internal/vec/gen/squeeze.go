package main

// squeezeKernels mirrors vec.SqueezeGamma.
func squeezeKernels() {
	crowded("squeezeGamma", "shapes normals uniforms", func(k *kernel, in ...vector) vector {
		d, z := k.sub(in[0], k.number(1./3)), in[1]
		root := k.add(k.number(1), k.div(z, k.sqrt(k.mul(k.number(9), d))))
		room := k.mul(k.mul(k.sub(k.number(1), in[2]), k.mul(k.number(108), d)), k.min(root, k.number(1)))
		square, out := k.mul(z, z), k.copy(k.number(-1))
		k.where(k.compare(k.mul(square, square), below, room), out, k.mul(d, k.mul(k.mul(root, root), root)))
		return out
	})
}

package vec

import "math"

// SqueezeGamma gives what [Addresses.TryGamma] would from its normal and uniform variates, where a
// bound shows the trial to pass. Elsewhere it gives −1. The bound misses few trials, and needs no logarithm:
// with x = z / √9d, the chance to pass is at least 1 − z⁴ / (108 d min(1, 1 + x)).
func SqueezeGamma(out, shapes, normals, uniforms []float64) {
	shapes, normals, uniforms = shapes[:len(out)], normals[:len(out)], uniforms[:len(out)]
	if level > Portable {
		squeezeGammaSIMD(out, shapes, normals, uniforms)
		return
	}
	for i, z := range normals {
		d, square := shapes[i]-1./3, z*z
		root := 1 + z/math.Sqrt(float64(9*d))
		room := (1 - uniforms[i]) * (108 * d) * lesser(root, 1)
		if out[i] = -1; square*square < room {
			out[i] = d * (root * root * root)
		}
	}
}

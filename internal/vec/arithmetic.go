package vec

import "math"

// Add sets out to x + y.
func Add(out, x, y []float64) {
	x, y = x[:len(out)], y[:len(out)]
	if level > Portable {
		addSIMD(out, x, y)
		return
	}
	for i := range out {
		out[i] = x[i] + y[i]
	}
}

// Sub sets out to x − y.
func Sub(out, x, y []float64) {
	x, y = x[:len(out)], y[:len(out)]
	if level > Portable {
		subSIMD(out, x, y)
		return
	}
	for i := range out {
		out[i] = x[i] - y[i]
	}
}

// Mul sets out to x · y.
func Mul(out, x, y []float64) {
	x, y = x[:len(out)], y[:len(out)]
	if level > Portable {
		mulSIMD(out, x, y)
		return
	}
	for i := range out {
		out[i] = x[i] * y[i]
	}
}

// Div sets out to x / y.
func Div(out, x, y []float64) {
	x, y = x[:len(out)], y[:len(out)]
	if level > Portable {
		divSIMD(out, x, y)
		return
	}
	for i := range out {
		out[i] = x[i] / y[i]
	}
}

// Min sets out to the smaller of x and y, or y if either is NaN.
func Min(out, x, y []float64) {
	x, y = x[:len(out)], y[:len(out)]
	if level > Portable {
		minSIMD(out, x, y)
		return
	}
	for i := range out {
		out[i] = lesser(x[i], y[i])
	}
}

// Max sets out to the larger of x and y, or y if either is NaN.
func Max(out, x, y []float64) {
	x, y = x[:len(out)], y[:len(out)]
	if level > Portable {
		maxSIMD(out, x, y)
		return
	}
	for i := range out {
		out[i] = greater(x[i], y[i])
	}
}

// MulAdd sets out to x · y + z, rounded once.
func MulAdd(out, x, y, z []float64) {
	x, y, z = x[:len(out)], y[:len(out)], z[:len(out)]
	if level > Portable {
		mulAddSIMD(out, x, y, z)
		return
	}
	for i := range out {
		out[i] = math.FMA(x[i], y[i], z[i])
	}
}

// Sqrt sets out to √x.
func Sqrt(out, x []float64) {
	x = x[:len(out)]
	if level > Portable {
		sqrtSIMD(out, x)
		return
	}
	for i := range out {
		out[i] = math.Sqrt(x[i])
	}
}

// Abs sets out to |x|.
func Abs(out, x []float64) {
	x = x[:len(out)]
	if level > Portable {
		absSIMD(out, x)
		return
	}
	for i := range out {
		out[i] = math.Abs(x[i])
	}
}

// Floor sets out to x rounded down.
func Floor(out, x []float64) {
	x = x[:len(out)]
	if level > Portable {
		floorSIMD(out, x)
		return
	}
	for i := range out {
		out[i] = math.Floor(x[i])
	}
}

// Affine sets out to x · scale + shift, rounded once.
func Affine(out, x []float64, scale, shift float64) {
	x = x[:len(out)]
	if level > Portable {
		affineSIMD(out, x, scale, shift)
		return
	}
	for i := range out {
		out[i] = math.FMA(x[i], scale, shift)
	}
}

// AddScaled sets out to x + y · scale, rounded once.
func AddScaled(out, x, y []float64, scale float64) {
	x, y = x[:len(out)], y[:len(out)]
	if level > Portable {
		addScaledSIMD(out, x, y, scale)
		return
	}
	for i := range out {
		out[i] = math.FMA(y[i], scale, x[i])
	}
}

// Clamp sets out to the nearest point to x in [low, high].
func Clamp(out, x []float64, low, high float64) {
	x = x[:len(out)]
	if level > Portable {
		clampSIMD(out, x, low, high)
		return
	}
	for i := range out {
		out[i] = lesser(greater(x[i], low), high)
	}
}

// IfBelow sets out to yes where x < y, and to no elsewhere.
func IfBelow(out, x, y []float64, yes, no float64) {
	x, y = x[:len(out)], y[:len(out)]
	if level > Portable {
		ifBelowSIMD(out, x, y, yes, no)
		return
	}
	outcomes := [2]float64{no, yes}
	for i := range out {
		out[i] = outcomes[OneIf(x[i] < y[i])]
	}
}

// Fill sets every element to value.
func Fill(out []float64, value float64) {
	if level > Portable {
		fillSIMD(out, value)
		return
	}
	for i := range out {
		out[i] = value
	}
}

// AllBelow reports whether every element is less than limit.
func AllBelow(x []uint32, limit uint32) bool {
	if level > Portable {
		return !anyReachesSIMD(x, uint64(limit))
	}
	for _, element := range x {
		if element >= limit {
			return false
		}
	}
	return true
}

// lesser and greater treat NaN and signed zeros as the vector instructions do, unlike min and max.
func lesser(x, y float64) float64 {
	if x < y {
		return x
	}
	return y
}

func greater(x, y float64) float64 {
	if x > y {
		return x
	}
	return y
}

// OneIf turns a condition that is a matter of chance into a number, to spare a mispredicted branch.
func OneIf(condition bool) uint32 {
	if condition {
		return 1
	}
	return 0
}

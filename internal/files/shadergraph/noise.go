package shadergraph

import "math"

// These mirror noise.kage, so that a pattern lies in the same place in both stages.

func hash(cell vector) int32 {
	h := (int32(cell[0])*668265261 + int32(cell[1])*374761393) ^ (int32(cell[2])*1103515245 + 1013904223)
	h = (h ^ h>>15) * 739982445
	h = (h ^ h>>12) * 695872825
	return h ^ h>>15
}

func cellOf(at vector) vector { return vector{math.Floor(at[0]), math.Floor(at[1]), math.Floor(at[2])} }

// valueNoise blends the random levels at the corners of the unit cube around a point.
func valueNoise(at vector) float64 {
	cell := cellOf(at)
	x, y, z := ease(at[0]-cell[0]), ease(at[1]-cell[1]), ease(at[2]-cell[2])
	level := func(dx, dy, dz float64) float64 { return float64(hash(cell.plus(vector{dx, dy, dz}, 1))&65535) / 65535 }
	layer := func(dz float64) float64 {
		return mix(mix(level(0, 0, dz), level(1, 0, dz), x), mix(level(0, 1, dz), level(1, 1, dz), x), y)
	}
	return mix(layer(0), layer(1), z)
}

func fbm(at vector, octaves int) (sum float64) {
	for i := range octaves {
		frequency := float64(int(1) << i)
		sum += valueNoise(vector{}.plus(at, frequency)) / (2 * frequency)
	}
	return sum
}

func cellularNoise(at vector) float64 {
	nearest, home := 1.0, cellOf(at)
	for i := range 27 {
		cell := home.plus(vector{float64(i%3 - 1), float64(i/3%3 - 1), float64(i/9 - 1)}, 1)
		h := hash(cell)
		point := cell.plus(vector{float64(h & 1023), float64(h >> 10 & 1023), float64(h >> 20 & 1023)}, 1.0/1024)
		nearest = min(nearest, at.plus(point, -1).length())
	}
	return nearest
}

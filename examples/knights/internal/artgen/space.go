package main

import "math"

type vec [3]float64

func (a vec) add(b vec) vec        { return vec{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }
func (a vec) sub(b vec) vec        { return a.add(b.scale(-1)) }
func (a vec) scale(by float64) vec { return vec{a[0] * by, a[1] * by, a[2] * by} }
func (a vec) dot(b vec) float64    { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a vec) length() float64      { return math.Sqrt(a.dot(a)) }
func (a vec) unit() vec            { return a.scale(1 / a.length()) }
func (a vec) cross(b vec) vec {
	return vec{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// rotation is where the x, y and z axes go.
type rotation [3]vec

const (
	aboutX = iota
	aboutY
	aboutZ
)

func rotate(axis int, degrees float64) (r rotation) {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	u, v := (axis+1)%3, (axis+2)%3
	r[axis][axis], r[u][u], r[u][v], r[v][u], r[v][v] = 1, cos, sin, -sin, cos
	return r
}

func upright() rotation { return rotate(aboutX, 0) }

func (r rotation) apply(p vec) vec {
	return r[0].scale(p[0]).add(r[1].scale(p[1])).add(r[2].scale(p[2]))
}

// mul is s, and then r.
func (r rotation) mul(s rotation) rotation {
	return rotation{r.apply(s[0]), r.apply(s[1]), r.apply(s[2])}
}

func (r rotation) inverse() (transposed rotation) {
	for i := range 9 {
		transposed[i/3][i%3] = r[i%3][i/3]
	}
	return transposed
}

// quaternion is x, y, z and w, worked out from the largest of them.
func (r rotation) quaternion() (q [4]float64) {
	x, y, z := r[0][0], r[1][1], r[2][2]
	xy, xz, yz := r[0][1]+r[1][0], r[0][2]+r[2][0], r[1][2]+r[2][1]
	xw, yw, zw := r[1][2]-r[2][1], r[2][0]-r[0][2], r[0][1]-r[1][0]
	products := [4][4]float64{{1 + x - y - z, xy, xz, xw}, {xy, 1 - x + y - z, yz, yw}, {xz, yz, 1 - x - y + z, zw}, {xw, yw, zw, 1 + x + y + z}}
	largest := 0
	for i := range products {
		if products[i][i] > products[largest][largest] {
			largest = i
		}
	}
	for i := range q {
		q[i] = products[largest][i] / (2 * math.Sqrt(products[largest][largest]))
	}
	return q
}

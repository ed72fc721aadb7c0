package mesh

import (
	"fmt"

	"github.com/sameframe/sameframe/asset"
)

// Check returns why a geometry cannot be drawn, or else how many joints it needs.
func Check(g *asset.Geometry) (joints int, err error) {
	type attribute struct {
		name   string
		length int
	}
	attributes := []attribute{{"Normals", len(g.Normals)}, {"UVs", len(g.UVs)}, {"Colors", len(g.Colors)}, {"Joints", len(g.Joints)}}
	for _, morph := range g.Morphs {
		attributes = append(attributes, attribute{"morph Positions", len(morph.Positions)}, attribute{"morph Normals", len(morph.Normals)})
	}
	for _, a := range attributes {
		if a.length != 0 && a.length != len(g.Positions) {
			return 0, fmt.Errorf("it has %d %s for %d Positions; give one each, or none", a.length, a.name, len(g.Positions))
		}
	}
	if len(g.Weights) != len(g.Joints) {
		return 0, fmt.Errorf("it has %d Weights for %d Joints; give one each", len(g.Weights), len(g.Joints))
	}
	if len(g.Indices)%3 != 0 || len(g.Indices) == 0 && len(g.Positions) > 0 {
		return 0, fmt.Errorf("it has %d Indices; give three for each triangle", len(g.Indices))
	}
	for i, index := range g.Indices {
		if uint64(index) >= uint64(len(g.Positions)) {
			return 0, fmt.Errorf("its Indices[%d] is %d, past its %d Positions", i, index, len(g.Positions))
		}
	}
	for i, weights := range g.Weights {
		for k, weight := range weights {
			if weight > 0 || k == 0 {
				joints = max(joints, int(g.Joints[i][k])+1)
			}
		}
	}
	return joints, nil
}

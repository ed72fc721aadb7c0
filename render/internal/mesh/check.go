package mesh

import (
	"fmt"

	"github.com/sameframe/sameframe/asset"
)

// Check returns why a geometry cannot be drawn, if it is not skinned.
func Check(g *asset.Geometry) error {
	for _, list := range [...]struct {
		name   string
		length int
	}{{"Normals", len(g.Normals)}, {"UVs", len(g.UVs)}, {"Colors", len(g.Colors)}} {
		if list.length != 0 && list.length != len(g.Positions) {
			return fmt.Errorf("it has %d %s for %d Positions; give one each, or none", list.length, list.name, len(g.Positions))
		}
	}
	if len(g.Indices)%3 != 0 || g.Indices == nil && len(g.Positions) > 0 {
		return fmt.Errorf("it has %d Indices; give three for each triangle", len(g.Indices))
	}
	for i, index := range g.Indices {
		if uint64(index) >= uint64(len(g.Positions)) {
			return fmt.Errorf("its Indices[%d] is %d, past its %d Positions", i, index, len(g.Positions))
		}
	}
	return nil
}

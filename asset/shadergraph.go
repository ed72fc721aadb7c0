package asset

import "github.com/sameframe/sameframe/internal/files/shadergraph"

// PositionStage is the part of a node graph that moves a mesh's vertices. Package render runs it.
type PositionStage shadergraph.Stage

func (j *job) readShaderGraph() (*Shader, error) {
	doc, err := j.readJSON(j.path)
	if err != nil {
		return nil, err
	}
	graph := shadergraph.Compile(doc)
	shader := &Shader{Family: Sprite2D, Source: graph.Kage, Position: (*PositionStage)(graph.Position)}
	if graph.Mesh {
		shader.Family = Mesh3D
	}
	for _, knob := range graph.Knobs {
		shader.Knobs = append(shader.Knobs, Knob(knob))
	}
	return shader, j.finish(doc)
}

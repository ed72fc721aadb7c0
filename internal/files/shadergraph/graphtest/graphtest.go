// Package graphtest writes node graphs for tests, from nested calls.
package graphtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// With holds a node's inputs, and under names that start with a point its
// parameters. An input is a *Node, a float64 or a []float64.
type With map[string]any

// Node is a node with all that is wired into it. One that is used twice is written once.
type Node struct {
	kind, out string
	with      With
}

// N returns a node of a type. "split:y" names the output too.
func N(kind string, with With) *Node {
	kind, out, named := strings.Cut(kind, ":")
	if !named {
		out = "value"
	}
	return &Node{kind, out, with}
}

// File returns the .shader file of some nodes. A node's id is its type and its place in the file, from 0.
func File(target string, roots ...*Node) string {
	var nodes, edges []map[string]any
	ids := map[*Node]string{}
	var add func(n *Node) string
	add = func(n *Node) string {
		if id, written := ids[n]; written {
			return id
		}
		ids[n] = fmt.Sprint(n.kind, len(nodes))
		params := With{}
		nodes = append(nodes, map[string]any{"id": ids[n], "type": n.kind, "params": params, "pos": []int{0, 0}})
		for _, name := range slices.Sorted(maps.Keys(n.with)) {
			if param, ok := strings.CutPrefix(name, "."); ok {
				params[param] = n.with[name]
				continue
			}
			from := nodeOf(n.with[name])
			edge := map[string]any{"from": add(from), "out": from.out, "to": ids[n], "in": name}
			edges = append(edges, edge)
		}
		return ids[n]
	}
	for _, root := range roots {
		add(root)
	}
	text, err := json.MarshalIndent(map[string]any{"kind": "shadergraph", "format": 1, "target": target, "nodes": nodes, "edges": edges}, "", " ")
	if err != nil {
		panic(err)
	}
	return string(text)
}

func nodeOf(input any) *Node {
	switch input := input.(type) {
	case *Node:
		return input
	case []float64:
		return N(fmt.Sprint("const.vec", len(input)), With{".value": input})
	}
	return N("const.float", With{".value": input})
}

// Color returns an output.color of an input.
func Color(input any) *Node { return N("output.color", With{"color": input}) }

// Position returns an output.position of an input.
func Position(input any) *Node { return N("output.position", With{"position": input}) }

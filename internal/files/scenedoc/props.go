package scenedoc

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// WithProps returns a copy of d in which props override those of the root's scripts.
func (d *Document) WithProps(props map[string]json.RawMessage) (*Document, error) {
	if len(props) == 0 || len(d.Boxes) == 0 {
		return d, nil
	}
	changed := *d
	changed.Boxes = slices.Clone(d.Boxes)
	root := &changed.Boxes[0]
	root.Components = slices.Clone(root.Components)
	for i, c := range root.Components {
		if c.Type != "script" {
			continue
		}
		script, merged := c.members(), c.Get("props").members()
		maps.Copy(merged, props)
		var err error
		if script["props"], err = json.Marshal(merged); err != nil {
			return nil, err
		}
		text, err := json.Marshal(script)
		if err != nil {
			return nil, err
		}
		file, err := jsondoc.Parse("props", text)
		if err != nil {
			return nil, err
		}
		root.Components[i].Value = Value{file.Root()}
	}
	return &changed, nil
}

func (v Value) members() map[string]json.RawMessage {
	members := map[string]json.RawMessage{}
	for key, member := range v.Members() {
		members[key] = member.JSON()
	}
	return members
}

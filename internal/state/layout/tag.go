package layout

import (
	"errors"
	"fmt"
	"go/token"
	"reflect"
	"strings"

	"github.com/sameframe/sameframe/internal/state/schema"
)

// Former gives the former names of T's fields, by the path of their struct.
func (l *Layout[T]) Former() map[string]schema.Former { return l.former }

// readTag notes the former names in a tag such as `sameframe:"was=Old,Older"`.
// path is that of the field's struct.
func (c *compiler) readTag(f reflect.StructField, path string) error {
	tag, ok := f.Tag.Lookup("sameframe")
	if !ok {
		if strings.Contains(string(f.Tag), "sameframe:") {
			return errors.New(`its tag is not in Go's form; write it as sameframe:"was=OldName"`)
		}
		return nil
	}
	if f.Name == "_" {
		return errors.New("a blank field is not state, so it has no former name; for a renamed table, call its Was method")
	}
	if c.former[path] == nil {
		c.former[path] = schema.Former{}
	}
	for i, entry := range strings.Split(tag, ",") {
		key, was, keyed := strings.Cut(entry, "=")
		if !keyed && i > 0 {
			key, was = "was", entry
		}
		if was = strings.TrimSpace(was); strings.TrimSpace(key) != "was" || !token.IsIdentifier(was) {
			return fmt.Errorf(`its tag says %q; give the field's own former name, as in sameframe:"was=OldName"`, tag)
		}
		if err := c.former[path].Add(f.Name, was); err != nil {
			return err
		}
	}
	return nil
}

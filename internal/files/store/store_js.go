package store

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"strings"
	"syscall/js"
	"unicode/utf8"
)

// binaryMark starts what is kept in base 64, since local storage holds only text.
const binaryMark = "base64:"

// Place says where a name is kept, for messages.
func Place(name string) string { return name + " in the browser's storage" }

// storage calls a method of local storage, which throws where it is blocked or full.
func storage(method string, args ...any) (result js.Value, err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v", thrown)
		}
	}()
	// Reading the property can throw too, which only a call passes on to Go.
	return js.Global().Get("Reflect").Call("get", js.Global(), "localStorage").Call(method, args...), nil
}

// Load returns what was saved.
func Load(name string) ([]byte, error) {
	item, err := storage("getItem", name)
	if err != nil || item.IsNull() {
		// Where storage is blocked, nothing was ever saved.
		return nil, &fs.PathError{Op: "load", Path: name, Err: fs.ErrNotExist}
	}
	text, binary := strings.CutPrefix(item.String(), binaryMark)
	if binary {
		return base64.StdEncoding.DecodeString(text)
	}
	return []byte(text), nil
}

// Save replaces what was saved, whole or not at all.
func Save(name string, data []byte) error {
	text := string(data)
	if !utf8.ValidString(text) || strings.HasPrefix(text, binaryMark) {
		text = binaryMark + base64.StdEncoding.EncodeToString(data)
	}
	if _, err := storage("setItem", name, text); err != nil {
		return fmt.Errorf("cannot save %s, which may be blocked or full: %w", Place(name), err)
	}
	return nil
}

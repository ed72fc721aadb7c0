package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/say"
)

const (
	binaryMagic = "glTF"
	jsonChunk   = "JSON"
	bufferChunk = "BIN\x00"

	headerSize      = 12
	chunkHeaderSize = 8
)

// Is reports whether a file claims to be a model, by its name or its contents.
func Is(name string, data []byte) bool {
	if extension := strings.ToLower(path.Ext(name)); extension == ".gltf" || extension == ".glb" || bytes.HasPrefix(data, []byte(binaryMagic)) {
		return true
	}
	doc, err := jsondoc.Parse(name, data)
	return err == nil && doc.Root().Get("asset").Get("version").Exists() && !doc.Root().Get("frames").Exists() // a sheet may have any extra member
}

// unpack returns a file's JSON, and the buffer that a binary file carries with it.
func unpack(data []byte) (text, buffer []byte, err error) {
	switch {
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return nil, nil, errors.New("this is a Git LFS pointer, not the model; run git lfs pull")
	case !bytes.HasPrefix(data, []byte(binaryMagic)):
		return data, nil, nil
	case len(data) < headerSize:
		return nil, nil, fmt.Errorf("byte %d: the file ends inside its header; export it again", len(data))
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		return nil, nil, fmt.Errorf("byte 4: binary glTF version %d is not supported; export it as glTF 2.0", version)
	}
	size := int64(binary.LittleEndian.Uint32(data[8:]))
	if size > int64(len(data)) {
		return nil, nil, fmt.Errorf("byte 8: the file is cut short, at %d of its %d bytes; export it again", len(data), size)
	}
	for at := int64(headerSize); at < size; {
		end := at + chunkHeaderSize
		if end <= size {
			end += int64(binary.LittleEndian.Uint32(data[at:]))
		}
		if end > size {
			return nil, nil, fmt.Errorf("byte %d: a chunk runs past the end of the file; export it again", at)
		}
		switch kind, chunk := string(data[at+4:at+chunkHeaderSize]), data[at+chunkHeaderSize:end:end]; {
		case kind == jsonChunk && text == nil:
			text = chunk
		case kind == bufferChunk && buffer == nil:
			buffer = chunk
		}
		at = end
	}
	if text == nil {
		return nil, nil, fmt.Errorf("byte %d: the file has no JSON chunk; export it again", headerSize)
	}
	return bytes.TrimRight(text, "\x00"), buffer, nil // some exporters pad with zeros
}

// locate reads a URI: the bytes of a data URI, or else a path from the asset root.
func (f *File) locate(uri jsondoc.Value) (data []byte, name string) {
	text := uri.Text()
	if len(text) >= len("data:") && strings.EqualFold(text[:len("data:")], "data:") {
		kind, encoded, _ := strings.Cut(text, ",")
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(unescaped(encoded), "=\r\n "))
		if err != nil || !strings.HasSuffix(strings.ToLower(kind), ";base64") {
			uri.Fail("the data URI is not base64; export the model again")
		}
		return data, ""
	}
	text = strings.ReplaceAll(unescaped(text), `\`, "/")
	first, _, _ := strings.Cut(text, "/")
	name = path.Join(f.dir, text)
	if first == "" || strings.Contains(first, ":") || !fs.ValidPath(name) {
		uri.Fail("%s is outside the asset folder; put the file inside it, and use a relative path", uri)
		return nil, ""
	}
	return nil, name
}

// unescaped undoes percent-encoding, and keeps the text of an exporter that did none.
func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// buffer is read on first use, so that the rules need no file that only meshes use.
type buffer struct {
	source jsondoc.Value
	size   int64
	data   []byte
}

// bytesOf returns a view's bytes, or nil after a failure.
func (f *File) bytesOf(v *view) []byte {
	b := &f.buffers[v.buffer]
	if b.data == nil && f.doc.Err() == nil {
		if b.data = f.fetch(b.source.Get("uri"), v.buffer); int64(len(b.data)) < b.size {
			b.source.Get("byteLength").Fail("says %d bytes, but the buffer has %d; export the model again", b.size, len(b.data))
		}
	}
	if f.doc.Err() != nil {
		return nil
	}
	return b.data[v.offset : v.offset+v.size : v.offset+v.size]
}

func (f *File) fetch(uri jsondoc.Value, buffer int) []byte {
	if !uri.Exists() && buffer == 0 && f.binary != nil {
		return f.binary
	}
	data, name := f.locate(uri)
	if name == "" {
		return data
	}
	if data, ok := f.loaded[name]; ok {
		return data
	}
	data, err := f.read(name)
	if err != nil {
		uri.Fail("cannot read the buffer %s; keep it with the model: %w", uri, printable{err})
	}
	if f.bufferBytes += int64(len(data)); f.bufferBytes > maxBufferBytes {
		uri.Fail("the buffers are larger than the limit of %d MiB; split the model", maxBufferBytes>>20)
	}
	f.loaded[name] = data
	return data
}

// printable is an error whose text quotes a path from the file.
type printable struct{ error }

func (p printable) Error() string { return say.Text(p.error.Error()) }
func (p printable) Unwrap() error { return p.error }

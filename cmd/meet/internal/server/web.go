package server

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"strconv"
	"strings"
	"sync"
)

// maxCompressed is the size of the largest file that is gzipped, as the result stays in memory.
const maxCompressed = 256 << 20

// site serves the files of a folder: no listing, no hidden file, and nothing that a link leads out to.
type site struct {
	dir string

	mutex      sync.Mutex
	compressed map[string]compressedFile
}

// compressedFile is made once for each version of a file.
type compressedFile struct {
	version string
	content func() ([]byte, error)
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path
	if strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	name = path.Clean(name)
	if strings.Contains(name, "/.") {
		http.NotFound(w, r)
		return
	}
	// The folder is opened anew each time, so that a build may replace it.
	file, err := os.OpenInRoot(s.dir, name[1:])
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer func() { _ = file.Close() }()
	switch info, err := file.Stat(); {
	case err == nil && info.IsDir():
		w.Header().Set("Location", "./"+path.Base(r.URL.EscapedPath())+"/")
		w.WriteHeader(http.StatusMovedPermanently)
	case err == nil && info.Mode().IsRegular():
		s.serveFile(w, r, name, file, info)
	default:
		http.NotFound(w, r)
	}
}

func (s *site) serveFile(w http.ResponseWriter, r *http.Request, name string, file *os.File, info fs.FileInfo) {
	header := w.Header()
	kind, compresses := contentType(name)
	if kind != "" {
		header.Set("Content-Type", kind)
	}
	// A cached game that is out of date could not play with anyone, so browsers ask each time.
	header.Set("Cache-Control", "no-cache")
	header.Set("Vary", "Accept-Encoding")
	version := fmt.Sprintf("%x-%x", info.ModTime().UnixNano(), info.Size())
	var content io.ReadSeeker = file
	if compresses && info.Size() <= maxCompressed && acceptsGzip(r) && r.Header.Get("Range") == "" {
		gzipped, err := s.compress(name, version, io.NewSectionReader(file, 0, info.Size()))
		if err == nil {
			content, version = bytes.NewReader(gzipped), version+"-gzip"
			header.Set("Content-Encoding", "gzip")
			header.Set("Content-Length", strconv.Itoa(len(gzipped)))
		}
	}
	header.Set("Etag", `"`+version+`"`)
	http.ServeContent(w, r, name, info.ModTime(), content)
}

func (s *site) compress(name, version string, source io.Reader) ([]byte, error) {
	// Where a file system ignores case, one file has many names.
	key := strings.ToLower(name)
	s.mutex.Lock()
	file := s.compressed[key]
	if file.version != version {
		file = compressedFile{version, sync.OnceValues(func() ([]byte, error) {
			var gzipped bytes.Buffer
			z := gzip.NewWriter(&gzipped)
			if _, err := io.Copy(z, source); err != nil {
				return nil, err
			}
			err := z.Close()
			return gzipped.Bytes(), err
		})}
		s.compressed[key] = file
	}
	s.mutex.Unlock()
	return file.content()
}

// contentType does not leave to the system's tables the types that a browser insists on.
func contentType(name string) (kind string, compresses bool) {
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".wasm":
		return "application/wasm", true
	case ".js", ".mjs":
		return "text/javascript; charset=utf-8", true
	default:
		kind = mime.TypeByExtension(extension)
		return kind, strings.HasPrefix(kind, "text/") || strings.Contains(kind, "json") || strings.Contains(kind, "xml")
	}
}

func acceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if coding, parameters, _ := mime.ParseMediaType(offer); coding == "gzip" {
			weight, err := strconv.ParseFloat(parameters["q"], 64)
			return err != nil || weight > 0
		}
	}
	return false
}

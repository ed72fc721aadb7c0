package gobuild

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// goFlags is GOFLAGS. A flag on the command line replaces its namesake there,
// so those that a worker's build sets must carry the user's values too.
type goFlags string

// values lists what a flag is set to. As for the go command, quotes count only around a whole word.
func (f goFlags) values(name string) (values []string) {
	for _, word := range regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`).FindAllStringSubmatch(string(f), -1) {
		if value, ok := strings.CutPrefix(strings.TrimLeft(word[1]+word[2]+word[3], "-"), name+"="); ok {
			values = append(values, value)
		}
	}
	return values
}

func (f goFlags) last(name string) string {
	if values := f.values(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func (f goFlags) tags() []string {
	return strings.Fields(strings.ReplaceAll(f.last("tags"), ",", " "))
}

// linking is the user's linker flags, and those that leave out symbols, which link slowly.
// Each of the user's may be for a pattern of packages, and the last that fits counts.
func (f goFlags) linking() []string {
	flags := []string{"-ldflags=-s -w"}
	for _, value := range f.values("ldflags") {
		flags = append(flags, "-ldflags="+value+" -s -w")
	}
	return flags
}

// overlay is the user's own, with absolute paths, since the go command runs in another folder.
func (f goFlags) overlay() (map[string]string, error) {
	files, path := map[string]string{}, f.last("overlay")
	if path == "" {
		return files, nil
	}
	var overlay struct{ Replace map[string]string }
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &overlay)
	}
	if err != nil {
		return nil, fmt.Errorf("-overlay=%s in GOFLAGS: %w", path, err)
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	for file, replacement := range overlay.Replace {
		// An empty replacement deletes the file.
		if replacement != "" {
			replacement = absolute(here, replacement)
		}
		files[absolute(here, file)] = replacement
	}
	return files, err
}

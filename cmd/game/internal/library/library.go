// Package library keeps the player's recordings: in a folder, or in a browser's storage.
package library

import (
	"io"
	"strings"
	"time"
)

const (
	extension   = ".replay"
	stampLayout = "2006-01-02-150405-"
)

// Library is a place for recordings.
type Library interface {
	// Create starts a recording, and says where it is. That is also the name to open it by.
	Create(name string) (file io.WriteCloser, place string, err error)
	// List returns the place of every recording, newest first.
	List() ([]string, error)
	Open(place string) (io.ReadSeekCloser, error)
}

// Name returns the file name of a recording that starts now.
func Name(now time.Time, mode string) string { return now.Format(stampLayout) + mode + extension }

// Describe is the reverse of Name, for a menu. Any other name stays as it is.
func Describe(name string) string {
	name = strings.TrimSuffix(name, extension)
	at, err := time.Parse(stampLayout, name[:min(len(name), len(stampLayout))])
	if err != nil {
		return name
	}
	return at.Format("2 Jan 2006, 15:04  ") + name[len(stampLayout):]
}

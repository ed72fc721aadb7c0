// Package config knows nothing of sameframe.
package config

import (
	"os"
	"strconv"
	"time"
)

var Started = time.Now().Unix() // want time.Now .*a step depends on it at startup.go

var Logged = time.Now().Unix()

func Lives() int64 { return one() }
func one() int64   { return two() }
func two() int64   { return three() }
func three() int64 { return four() }
func four() int64  { return Number(os.Getenv("LIVES")) } // want os.Getenv

func Number(text string) int64 { return parse(text) }

func parse(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

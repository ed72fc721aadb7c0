package main

import (
	"bytes"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheCommittedModelsAreCurrent(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the models were made on amd64, and other floats may round differently")
	}
	for name, generate := range generators() {
		made, err := generate()
		require.NoError(t, err)
		committed, err := os.ReadFile("../../art/" + name)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(made, committed), "%s is out of date; run go generate ./examples/knights", name)
	}
}

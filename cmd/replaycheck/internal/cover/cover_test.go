package cover_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/cover"
)

func TestOnlyWhatAStepCanRunCountsAndTheRewriteCompiles(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	scratch := t.TempDir()
	program, err := cover.Instrument(t.Context(), packages.Config{}, "./testdata/odd", scratch)
	require.NoError(t, err)

	source, err := os.ReadFile("testdata/odd/odd.go")
	require.NoError(t, err)
	steppable, checked := program.Steppable(nil), 0
	for i, line := range strings.Split(string(source), "\n") {
		if _, want, marked := strings.Cut(line, " // "); marked {
			counted := slices.ContainsFunc(steppable, func(b int) bool { return program.Blocks[b].StartLine <= i+1 && i+1 <= program.Blocks[b].EndLine })
			assert.Equal(t, want == "step", counted, "line %d: %s", i+1, line)
			checked++
		}
	}
	assert.Equal(t, 14, checked)

	overlay, err := json.Marshal(map[string]map[string]string{"Replace": program.Overlay})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(scratch, "overlay.json"), overlay, 0o600))
	out, err := exec.Command("go", "build", "-overlay", filepath.Join(scratch, "overlay.json"), "./testdata/odd").CombinedOutput()
	assert.NoError(t, err, "%s", out)
}

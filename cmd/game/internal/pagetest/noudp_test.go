package pagetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/tests/natlab"
)

func TestListenAndDialSayThatABrowserHasNoUDP(t *testing.T) {
	if testing.Short() {
		t.Skip("builds for js/wasm")
	}
	natlab.Need(t, "node")
	goRoot, err := exec.Command("go", "env", "GOROOT").Output()
	require.NoError(t, err)
	inNode := filepath.Join(strings.TrimSpace(string(goRoot)), "lib", "wasm", "go_js_wasm_exec")
	// With -trimpath it shares the compiled packages of the page.
	command := exec.Command("go", "run", "-trimpath", "-exec", inNode, "./testdata/noudp")
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")

	out, err := command.CombinedOutput()

	require.NoError(t, err, "%s", out)
	assert.Regexp(t, `cannot listen .*a browser has no UDP.*\ncannot join .*a browser has no UDP`, string(out))
}

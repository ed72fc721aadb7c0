package vet

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func captures(pattern, text string) (all []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return all
}

// When vet learns to see one of these, the manual must stop listing it.
func TestEveryListedBlindSpotIsOne(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/vet.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(strings.ReplaceAll(string(manual), "`", ""), "## What it cannot see")
	section, _, _ = strings.Cut(section, "\n## ")
	files, err := filepath.Glob("testdata/blind/*.go")
	require.NoError(t, err)
	shown := []string{"Other modules at definition."}
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		shown = append(shown, captures(`// Blind spot: (.*\.)`, string(source))...)
	}

	output, _, err := run(t, "testdata", "./blind")

	require.NoError(t, err)
	assert.Empty(t, output)
	assert.ElementsMatch(t, shown, captures(`(?m)^- \*\*(.*?)\*\*`, section))
}

func TestOtherModulesAreFollowedThreeCallsDeep(t *testing.T) {
	packages, err := load(t.Context(), abs(t, "testdata"), []string{"./startup"})
	require.NoError(t, err)
	findsLives := func() bool {
		checked, err := check(t.Context(), packages, maxFacts)
		require.NoError(t, err)
		return slices.ContainsFunc(checked.findings, func(f finding) bool {
			return strings.Contains(f.Message, "os.Getenv") && strings.Contains(f.At.File+f.Message, "config.go")
		})
	}
	require.True(t, findsLives())

	for _, p := range packages {
		p.Borrowed = strings.HasSuffix(p.Path, "/config")
	}

	assert.False(t, findsLives(), "config.Lives reads the environment five calls deep")
}

func TestLargeCodeIsCheckedLessDeeply(t *testing.T) {
	packages, err := load(t.Context(), abs(t, "testdata"), []string{"./game", "./startup"})
	require.NoError(t, err)
	shallowest := newSolver(packages, depthSteps, maxFacts)
	require.NoError(t, shallowest.solve(t.Context()))

	checked, err := check(t.Context(), packages, shallowest.facts)

	require.NoError(t, err)
	assert.Contains(t, checked.depth.skipped(), "steps were checked, but not")
	assert.True(t, slices.ContainsFunc(checked.findings, func(f finding) bool { return f.Kind == kindWrite }))

	_, err = check(t.Context(), packages, shallowest.facts/2)

	assert.ErrorIs(t, err, errTooLarge)
}

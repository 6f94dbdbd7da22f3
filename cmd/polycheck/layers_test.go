package main

import (
	"go/build"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/polycheck/polycheck/"

// TestLayers holds the code to the table in docs/architecture.md: every package
// is listed there, and imports only those above it.
func TestLayers(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	require.NoError(t, err)
	var layers []string
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z/]+)` \\|").FindAllStringSubmatch(string(page), -1) {
		layers = append(layers, row[1])
	}
	var found []string
	require.NoError(t, fs.WalkDir(os.DirFS("../.."), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		if entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if sources, _ := filepath.Glob(filepath.Join("../..", dir, "*.go")); len(sources) == 0 {
			return nil
		}
		pkg, err := build.ImportDir(filepath.Join("../..", dir), 0)
		found = append(found, dir)
		for _, path := range pkg.Imports {
			if name, own := strings.CutPrefix(path, module); own {
				assert.Less(t, slices.Index(layers, name), slices.Index(layers, dir), "%s imports %s", dir, name)
			}
			if dir == "proofs/kernel" && strings.Contains(path, ".") {
				assert.Equal(t, module+"poly", path, "the kernel trusts only poly and the standard library")
			}
		}
		return err
	}))
	assert.ElementsMatch(t, layers, found)
}

func TestTheProgramLinksNoTestingKit(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	require.NoError(t, err)
	linked := strings.Fields(string(out))
	require.Contains(t, linked, module+"poly")
	assert.NotContains(t, linked, "testing")
	assert.NotContains(t, linked, "pgregory.net/rapid")
}

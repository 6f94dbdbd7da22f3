package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"
	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/internal/words"
)

// An output is the value of -o. It is checked as the flags are parsed, so that no
// long run ends at a file that cannot be written.
type output struct {
	path    string
	endings []string // that choose a format; if there are none, any name will do
}

func outputFlag(cmd *cobra.Command, usage string, endings ...string) *output {
	if len(endings) > 0 {
		usage += ": " + words.Choices(endings)
	}
	o := &output{endings: endings}
	cmd.Flags().VarP(o, "output", "o", usage)
	return o
}

func (o *output) String() string { return o.path }
func (o *output) Type() string   { return "FILE" }

func (o *output) Set(path string) error {
	o.path = path
	if len(o.endings) > 0 && !slices.Contains(o.endings, o.ending()) {
		return fmt.Errorf("the name must end in %s", words.Choices(o.endings))
	}
	if path == "" || path == "-" {
		return errors.New("it needs the name of a file")
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func (o *output) given() bool    { return o.path != "" }
func (o *output) ending() string { return strings.ToLower(filepath.Ext(o.path)) }

// write saves what render writes, whole or not at all. Without -o it does nothing.
func (o *output) write(render func(io.Writer) error) error {
	if !o.given() {
		return nil
	}
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return err
	}
	if err := atomicwriter.WriteFile(o.path, content.Bytes(), 0o644); err != nil {
		return fmt.Errorf("cannot write %s: %w", o.path, err)
	}
	return nil
}

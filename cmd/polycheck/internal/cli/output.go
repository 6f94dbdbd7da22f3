package cli

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/polycheck/polycheck/internal/words"
)

// An output is the value of -o. It is checked before the command runs, so that no
// long run ends at a file that cannot be written.
type output struct {
	path    string
	endings []string // that choose a format; if there are none, any name will do
	target  string   // the path, after any links
	mode    fs.FileMode
}

func outputFlag(cmd *cobra.Command, usage string, endings ...string) *output {
	if len(endings) > 0 {
		usage += ": " + words.Choices(endings)
	}
	o := &output{endings: endings}
	cmd.Flags().VarP(o, "output", "o", usage)
	before(cmd, func(args []string) error {
		if !o.given() {
			return nil
		}
		return o.failed(o.check(cmd, args))
	})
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
	return nil
}

func (o *output) given() bool    { return o.path != "" }
func (o *output) ending() string { return strings.ToLower(filepath.Ext(o.path)) }

// check finds the file to be written and its mode, and refuses one that is an input.
func (o *output) check(cmd *cobra.Command, args []string) (err error) {
	old, err := os.Stat(o.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if link, err := os.Readlink(o.path); err == nil {
			return fmt.Errorf("it is a link to %s, which does not exist", link)
		}
		o.target = o.path
		o.mode, err = probe(o.target)
		return err
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return errors.New("it is not an ordinary file")
	case old.Mode()&0o222 == 0:
		return errors.New("it is read-only")
	case isInput(cmd, args, old):
		return errors.New("it is this command's input")
	}
	if o.target, err = filepath.EvalSymlinks(o.path); err != nil {
		return err
	}
	o.mode = old.Mode().Perm()
	_, err = probe(o.target)
	return err
}

// probe makes and removes a file beside path, and returns the mode that the umask gave it.
func probe(path string) (fs.FileMode, error) {
	f, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".polycheck-"+rand.Text()), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if err != nil {
		return 0, errors.Unwrap(err) // without the probe's name
	}
	info, err := f.Stat()
	if err := errors.Join(err, f.Close(), os.Remove(f.Name())); err != nil {
		return 0, err
	}
	return info.Mode().Perm(), nil
}

// isInput reports whether standard input, an argument or another flag is this file.
func isInput(cmd *cobra.Command, args []string, file fs.FileInfo) bool {
	paths := slices.Clone(args)
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if f.Value.Type() == "string" {
			paths = append(paths, f.Value.String())
		}
	})
	return slices.ContainsFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		if stdin, isFile := cmd.InOrStdin().(*os.File); isFile && path == "-" {
			info, err = stdin.Stat()
		}
		return err == nil && os.SameFile(info, file)
	})
}

// write saves what render writes, whole or not at all. Without -o it does nothing.
func (o *output) write(render func(io.Writer) error) error {
	if !o.given() {
		return nil
	}
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return err
	}
	return o.failed(atomicwriter.WriteFile(o.target, content.Bytes(), o.mode))
}

func (o *output) failed(err error) error {
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", o.path, err)
	}
	return nil
}

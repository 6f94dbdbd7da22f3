package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/spf13/cobra"
)

// openInput opens a FILE argument, where "-" is standard input.
func openInput(cmd *cobra.Command, path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(cmd.InOrStdin()), nil
	}
	return os.Open(path)
}

// printJSON prints a command's one document.
func printJSON[Document any](cmd *cobra.Command, doc Document) error {
	return jsonEncoder(cmd.OutOrStdout(), "").Encode(doc)
}

func jsonEncoder(w io.Writer, indent string) *json.Encoder {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent(indent, "  ")
	return enc
}

// streamJSON prints a document whose last field is a list too long to hold as text.
func streamJSON[Head, Item any](cmd *cobra.Command, head Head, field string, items iter.Seq[Item]) error {
	var text bytes.Buffer
	if err := jsonEncoder(&text, "").Encode(head); err != nil {
		return err
	}
	out, enc, before := cmd.OutOrStdout(), jsonEncoder(&text, "    "), "\n    "
	fmt.Fprintf(out, "%s,\n  %q: [", bytes.TrimSuffix(text.Bytes(), []byte("\n}\n")), field)
	for item := range items {
		text.Reset()
		text.WriteString(before)
		if err := cmp.Or(enc.Encode(item), cmd.Context().Err()); err != nil {
			return err
		}
		if _, err := out.Write(text.Bytes()[:text.Len()-1]); err != nil {
			return err
		}
		before = ",\n    "
	}
	if before[0] == ',' {
		fmt.Fprint(out, "\n  ")
	}
	fmt.Fprint(out, "]\n}\n")
	return nil
}

// flush sends the results so far on their way, for a command that streams.
func flush(cmd *cobra.Command) error {
	if out, ok := cmd.OutOrStdout().(*bufio.Writer); ok {
		return out.Flush()
	}
	return nil
}

// note tells the user things that are not part of the result, one to a line.
func note(cmd *cobra.Command, texts ...string) {
	for _, text := range texts {
		tell(cmd.ErrOrStderr(), "note: ", text)
	}
}

package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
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
	enc := json.NewEncoder(cmd.OutOrStdout())
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(doc)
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
		fmt.Fprintln(cmd.ErrOrStderr(), "note:", text)
	}
}

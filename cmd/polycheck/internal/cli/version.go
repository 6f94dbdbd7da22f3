package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func init() { register(versionCommand) }

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Say which build this is", Args: argsBetween(0, 0)}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		doc := struct {
			Version  string `json:"version"`
			Go       string `json:"go"`
			Platform string `json:"platform"`
		}{"(devel)", runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
		if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
			doc.Version = info.Main.Version
		}
		if *asJSON {
			return printJSON(cmd, doc)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "polycheck %s, built by %s for %s\n", doc.Version, doc.Go, doc.Platform)
		return nil
	}
	return cmd
}

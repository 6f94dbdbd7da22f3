package coq

import (
	"embed"
	"io/fs"
	"regexp"
	"strings"
	"sync"
)

//go:embed *.v _CoqProject
var embedded embed.FS

// Sources returns the Coq files and their _CoqProject, in one folder.
func Sources() fs.FS { return embedded }

// statementFiles matches the files that a reader must trust.
const statementFiles = "*Statement.v"

// A Definition is a statement, or a notion that one uses, as it is written.
type Definition struct {
	Name    string
	File    string
	Line    int    // where Text begins
	Comment string // the comment just above it, as one line of words
	Text    string // from "Definition" to its full stop
}

// definition matches a definition and any comment that ends on the line above. A
// full stop ends a sentence of Coq if a space follows it, outside a comment.
var definition = regexp.MustCompile(`(?m)(?:^\(\* ((?:[^*]|\*+[^*)])*)\*\)\n)?` +
	`^((?:Definition|Fixpoint|Record) ([\w']+)(?s:\(\*.*?\*\)|[^.]|\.\S)*?\.)\s`)

// Lookup finds a definition of the statement files, such as "theorem_5_1".
func Lookup(name string) (Definition, bool) {
	d, ok := embeddedDefinitions()[name]
	return d, ok
}

var embeddedDefinitions = sync.OnceValue(func() map[string]Definition { return definitions(embedded) })

func definitions(sources fs.FS) map[string]Definition {
	found := map[string]Definition{}
	files, _ := fs.Glob(sources, statementFiles) // the pattern is well formed
	for _, file := range files {
		content, _ := fs.ReadFile(sources, file) // what cannot be read defines nothing
		text := strings.ReplaceAll(string(content), "\r\n", "\n")
		for _, at := range definition.FindAllStringSubmatchIndex(text, -1) {
			d := Definition{Name: text[at[6]:at[7]], File: file, Line: 1 + strings.Count(text[:at[4]], "\n"), Text: text[at[4]:at[5]]}
			if at[2] >= 0 {
				d.Comment = oneLine(text[at[2]:at[3]])
			}
			found[d.Name] = d
		}
	}
	return found
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

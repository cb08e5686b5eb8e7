package forwhy

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"example.com/forwhy/inference/plan"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A KnowledgeBase is compiled knowledge. It never changes, and is safe for concurrent use.
type KnowledgeBase struct {
	library    *library
	statements []lang.Statement
	base       *kb.Base
	planner    *plan.Planner
}

// A Loader loads knowledge bases. The zero Loader reads the computer's own files.
type Loader struct {
	// FS, if set, is where files are read from. No include or facts statement can reach outside it.
	FS fs.FS
	// Functions can stand as conditions in rules and queries.
	Functions []Function
}

// A Function is Go code that rules use as a condition, under Name with Arity arguments.
//
// Test is called once all the arguments are bound, from as many goroutines as
// there are sessions. An error or a panic in it is reported with the rule that called it.
type Function struct {
	Name  string
	Arity int
	Test  func(ctx context.Context, args []Value) (bool, error)
}

// Load reads and compiles files. A path of the form @name is one of the Examples.
func Load(paths ...string) (*KnowledgeBase, error) { return Loader{}.Load(paths...) }

// LoadFS is Load for the files of a file system, such as an embed.FS.
func LoadFS(fsys fs.FS, paths ...string) (*KnowledgeBase, error) {
	return Loader{FS: fsys}.Load(paths...)
}

// Parse compiles the text of a rule file. Messages and proofs call it by the given name.
func Parse(name, text string) (*KnowledgeBase, error) { return Loader{}.Parse(name, text) }

// Load reads and compiles files. If anything is wrong with them, the error is Diagnostics that list it all.
func (l Loader) Load(paths ...string) (*KnowledgeBase, error) {
	return compile(newLibrary(l).with(paths), nil, nil)
}

// Parse compiles the text of a rule file, whose includes are found as if it were a file of the given name.
func (l Loader) Parse(name, text string) (*KnowledgeBase, error) {
	return compile(newLibrary(l).withText(name, text), nil, nil)
}

// compile builds a knowledge base from a library's files as amended. The values of an earlier session keep their meaning.
func compile(lib *library, amended *amendments, earlier *kb.Memory) (*KnowledgeBase, error) {
	files := lib.read()
	statements, problems := files.statements, files.problems
	in := kb.Input{Statements: statements, Sheet: files.sheet, Functions: functions(lib.loader.Functions)}
	if amended != nil {
		in.Statements, in.Told = amended.apply(statements), amended.toldFacts()
	}
	if earlier != nil {
		in.Terms = earlier.Terms.Clone()
	}
	if earlier != nil && lib.keepsSheets {
		in.Shelf = earlier.Base.Shelf
	}
	base, more := kb.Compile(in)
	if problems.HasErrors() {
		return nil, afterSyntaxErrors(problems, more)
	}
	if base == nil {
		return nil, more
	}
	return &KnowledgeBase{library: lib, statements: in.Statements, base: base, planner: plan.New(base)}, nil
}

// afterSyntaxErrors adds to the problems of reading those of compiling that cannot be due to what was left unread.
func afterSyntaxErrors(reading, compiling lang.Diagnostics) lang.Diagnostics {
	all := reading
	for _, d := range compiling {
		if d.Severity == lang.Error && !lostDeclaration(reading, d) {
			all = append(all, d)
		}
	}
	first := map[*lang.Source]int{}
	for i, d := range slices.Backward(all) {
		first[d.Pos.Source] = i
	}
	slices.SortStableFunc(all, func(a, b lang.Diagnostic) int {
		if a.Pos.Source != b.Pos.Source {
			return first[a.Pos.Source] - first[b.Pos.Source]
		}
		return a.Pos.Offset - b.Pos.Offset
	})
	return all
}

// lostDeclaration reports whether d may only be the lack of a declaration or a
// fact that could not be read: one in a missing file, or on a bad line with the same name in it.
func lostDeclaration(reading lang.Diagnostics, d lang.Diagnostic) bool {
	if !slices.Contains([]string{kb.CodeUndefined, kb.CodeUnused, "variable", "conclusion", "arithmetic", "text"}, d.Code) {
		return false
	}
	name := d.Pos.Source.Text[d.Pos.Offset:]
	if end := strings.IndexFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }); end >= 0 {
		name = name[:end]
	}
	return slices.ContainsFunc(reading, func(r lang.Diagnostic) bool {
		if r.Code != "syntax" {
			return true
		}
		text := r.Pos.Source.Text
		at := min(r.Pos.Offset, len(text))
		statement := text[strings.LastIndex(text[:at], ".\n")+1:]
		statement, _, _ = strings.Cut(statement, ".\n")
		return strings.Contains(statement, name)
	})
}

func functions(list []Function) map[kb.Signature]kb.Function {
	byName := map[kb.Signature]kb.Function{}
	for _, f := range list {
		byName[kb.Signature{Name: f.Name, Arity: f.Arity}] = func(ctx context.Context, terms *term.Table, args []term.Value) (bool, error) {
			return f.Test(ctx, valuesOf(terms.View(), args))
		}
	}
	return byName
}

// Title is the text of the first title statement, or empty.
func (k *KnowledgeBase) Title() string { return k.base.Title }

// Warnings are the likely mistakes that did not stop it from loading.
func (k *KnowledgeBase) Warnings() Diagnostics { return k.base.Warnings }

// Files lists the paths that it was loaded from, without the files that those include.
func (k *KnowledgeBase) Files() []string { return k.library.paths() }

// HasGoal reports whether there is anything to consult it about.
func (k *KnowledgeBase) HasGoal() bool { return len(k.base.Goals) > 0 || len(k.base.Advice) > 0 }

// strayFacts returns, as errors, the facts that nothing uses in a loaded file of
// nothing but facts. They are the user's answers, and one that is misspelt would be lost.
func (k *KnowledgeBase) strayFacts() Diagnostics {
	var strays Diagnostics
	for _, d := range k.base.Warnings {
		if d.Code == kb.CodeUnused && k.library.isCaseFile(d.Pos.Source) {
			d.Severity = lang.Error
			strays = append(strays, d)
		}
	}
	return strays
}

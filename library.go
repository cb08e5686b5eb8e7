package forwhy

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/sheet"
	"example.com/forwhy/rules"
)

// MaxFileSize is the most bytes that a rule file may have, after unpacking if it is gzipped.
const MaxFileSize = 256 << 20

// A library is the files of a knowledge base: those that were asked for, and each that has been read.
type library struct {
	loader Loader
	roots  []location
	parsed map[string]*lang.File // by identity
	// keepsSheets says that the CSV files which have been read are not to be read again.
	keepsSheets bool
}

// A location says where a file is: in a file system or, where that is nil, on the computer.
type location struct {
	fsys    fs.FS
	path    string
	example bool
	text    *string // the file's text, if it was handed over and not read
}

func newLibrary(l Loader) *library { return &library{loader: l, parsed: map[string]*lang.File{}} }

// with returns a library that has these files too, and reads them afresh if it had them already.
// Given any path, it reads every CSV file afresh too.
func (l *library) with(paths []string) *library {
	more := &library{l.loader, slices.Clone(l.roots), maps.Clone(l.parsed), len(paths) == 0}
	for _, p := range paths {
		at := l.locate(p)
		if !slices.ContainsFunc(more.roots, func(root location) bool { return root.identity() == at.identity() }) {
			more.roots = append(more.roots, at)
		}
		more.forget(at)
	}
	return more
}

// forget drops what was read of a file and of those that it includes, so that they are read again together.
func (l *library) forget(at location) {
	identity := at.identity()
	file := l.parsed[identity]
	if file == nil {
		return
	}
	delete(l.parsed, identity)
	for _, s := range file.Statements {
		if include, ok := s.(*lang.Include); ok {
			l.forget(l.beside(at, include.Path.Value))
		}
	}
}

func (l *library) withText(name, text string) *library {
	l.roots = append(l.roots, location{fsys: l.loader.FS, path: name, text: &text})
	return l
}

// unread returns a library of the same files, which reads them all afresh.
func (l *library) unread() *library {
	return &library{loader: l.loader, roots: l.roots, parsed: map[string]*lang.File{}}
}

func (l *library) locate(p string) location {
	if name, ok := strings.CutPrefix(p, "@"); ok {
		return location{fsys: rules.FS, path: strings.TrimSuffix(name, ".rules") + ".rules", example: true}
	}
	return location{fsys: l.loader.FS, path: p}
}

// beside returns the location of a path that the file at from mentions.
func (l *library) beside(from location, p string) location {
	switch {
	case strings.HasPrefix(p, "@") || from.fsys == nil && filepath.IsAbs(p):
		return l.locate(p)
	case from.fsys == nil:
		return location{path: filepath.Join(filepath.Dir(from.path), p)}
	}
	return location{fsys: from.fsys, path: path.Join(path.Dir(from.path), p), example: from.example}
}

// identity is the same for all paths to one file.
func (at location) identity() string {
	switch {
	case at.example:
		return "@" + at.path
	case at.fsys != nil:
		return path.Clean(at.path)
	}
	full, _ := filepath.Abs(at.path)
	if real, err := filepath.EvalSymlinks(full); err == nil {
		return real
	}
	return full
}

func (l *library) paths() []string {
	var paths []string
	for _, at := range l.roots {
		if at.example {
			paths = append(paths, "@"+strings.TrimSuffix(at.path, ".rules"))
		} else {
			paths = append(paths, at.path)
		}
	}
	return paths
}

// isCaseFile reports whether a source is a file that was asked for and holds nothing but facts.
func (l *library) isCaseFile(source *lang.Source) bool {
	return slices.ContainsFunc(l.roots, func(at location) bool {
		file := l.parsed[at.identity()]
		return file.Source == source && !slices.ContainsFunc(file.Statements, func(s lang.Statement) bool {
			_, fact := s.(*lang.Assertion)
			_, table := s.(*lang.FactsFrom)
			return !fact && !table
		})
	})
}

// A reading is one pass over a library's files.
type reading struct {
	*library
	seen       map[string]bool
	sheets     map[*lang.FactsFrom]location
	statements []lang.Statement
	problems   lang.Diagnostics
}

// read returns the statements of all the files, with each included file's in its place, and each file once.
func (l *library) read() *reading {
	r := &reading{library: l, seen: map[string]bool{}, sheets: map[*lang.FactsFrom]location{}}
	for _, at := range l.roots {
		r.file(at, lang.Pos{})
	}
	return r
}

// sheet finds the file of a facts statement: beside its rule file or, if it was told, in the working folder.
func (r *reading) sheet(s *lang.FactsFrom) sheet.File {
	at, ok := r.sheets[s]
	if !ok {
		at = location{fsys: r.loader.FS, path: s.Path.Value}
	}
	opened := false
	return sheet.File{Name: at.path, Open: func() (io.ReadCloser, error) {
		switch info, err := at.stat(); {
		case err != nil: // opening it will say why
		case info.Size() > sheet.MaxSize:
			return nil, at.unreadable(sheet.ErrTooLarge)
		case opened && !info.Mode().IsRegular(): // a second reader of a pipe would take rows from the first
			return nil, fmt.Errorf("%s can be read only once", at.path)
		}
		opened = true
		return at.open()
	}}
}

func (r *reading) file(at location, includedAt lang.Pos) {
	identity := at.identity()
	if r.seen[identity] {
		return
	}
	r.seen[identity] = true
	file := r.parsed[identity]
	if file == nil {
		source, err := at.source()
		if problems, ok := errors.AsType[lang.Diagnostics](err); ok {
			r.problems = append(r.problems, problems...)
			return
		} else if err != nil {
			r.problems.Errorf(includedAt, "file", "%v", err)
			return
		}
		var problems lang.Diagnostics
		file, problems = lang.Parse(source)
		r.parsed[identity], r.problems = file, append(r.problems, problems...)
	}
	r.statements = slices.Grow(r.statements, len(file.Statements))
	for _, s := range file.Statements {
		switch s := s.(type) {
		case *lang.Include:
			r.file(r.beside(at, s.Path.Value), s.Path.Pos)
			continue
		case *lang.FactsFrom:
			r.sheets[s] = r.beside(at, s.Path.Value)
		}
		r.statements = append(r.statements, s)
	}
}

func (at location) source() (*lang.Source, error) {
	if at.text != nil {
		return lang.Decode(at.path, []byte(*at.text))
	}
	switch ending := strings.ToLower(path.Ext(strings.TrimSuffix(at.path, ".gz"))); ending {
	case ".p", ".ax", ".cnf", ".bif", ".xmlbif", ".net", ".xdsl":
		return nil, fmt.Errorf("%s: this version of forwhy does not read %s files", at.path, ending)
	case ".csv", ".tsv":
		return nil, fmt.Errorf("%s is a table; load it from a rule file, with: facts NAME from %s", at.path, lang.Quote(at.path)+".")
	}
	file, err := at.open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if err != nil {
		return nil, at.unreadable(err)
	}
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("%s is larger than the %d MiB that a rule file may be", at.path, MaxFileSize>>20)
	}
	return lang.Decode(at.path, data)
}

func (at location) stat() (fs.FileInfo, error) {
	if at.fsys == nil {
		return os.Stat(at.path)
	}
	return fs.Stat(at.fsys, path.Clean(at.path))
}

// open opens the file, and unpacks it if its name ends in .gz.
func (at location) open() (io.ReadCloser, error) {
	var file fs.File
	var err error
	if at.fsys == nil {
		file, err = os.Open(at.path)
	} else {
		file, err = at.fsys.Open(path.Clean(at.path))
	}
	if err != nil {
		return nil, at.unreadable(err)
	}
	if !strings.HasSuffix(at.path, ".gz") {
		return file, nil
	}
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, errors.Join(at.unreadable(err), file.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{unpacked, file}, nil
}

func (at location) unreadable(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read %s: %w", at.path, err)
	}
	stem := strings.TrimSuffix(at.path, ".rules")
	if at.example {
		if near, ok := lang.Nearest(stem, exampleNames()); ok {
			return fmt.Errorf("there is no example @%s; did you mean @%s?", stem, near)
		}
		return fmt.Errorf("there is no example @%s; the examples are @%s", stem, strings.Join(exampleNames(), ", @"))
	}
	if near, ok := lang.Nearest(filepath.Base(at.path), at.neighbours()); ok {
		return fmt.Errorf("there is no file %s; did you mean %s?", at.path, near)
	}
	if slices.Contains(exampleNames(), stem) {
		return fmt.Errorf("there is no file %s; for the example, write @%s", at.path, stem)
	}
	return fmt.Errorf("there is no file %s", at.path)
}

// neighbours lists the files in the same folder, or none if it cannot be read.
func (at location) neighbours() []string {
	fsys, dir := at.fsys, path.Dir(at.path)
	if fsys == nil {
		fsys, dir = os.DirFS(filepath.Dir(at.path)), "."
	}
	entries, _ := fs.ReadDir(fsys, dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func exampleNames() []string {
	var names []string
	for _, file := range (location{fsys: rules.FS}).neighbours() {
		if name, ok := strings.CutSuffix(file, ".rules"); ok {
			names = append(names, name)
		}
	}
	return names
}

// An Example is a knowledge base that comes with forwhy. Load it as "@" + Name.
type Example struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Consultable bool   `json:"consultable"`
}

// Examples lists the knowledge bases that come with forwhy.
func Examples() ([]Example, error) {
	var examples []Example
	for _, name := range exampleNames() {
		k, err := Load("@" + name)
		if err != nil {
			return nil, err
		}
		examples = append(examples, Example{name, k.Title(), k.HasGoal()})
	}
	return examples, nil
}

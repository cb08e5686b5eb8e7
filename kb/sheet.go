package kb

import (
	"fmt"
	"path/filepath"
	"slices"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/sheet"
)

// A Shelf keeps the facts that were read from CSV files, so that compiling again need not read them again.
// It is valid for the Terms of its Base and for their clones. The zero Shelf is empty, and none ever changes.
type Shelf struct{ volumes []*volume }

// A volume is all the facts of a predicate that has some from CSV files, and what they depend on.
type volume struct {
	from   []*lang.FactsFrom
	form   string // of the declaration that the cells were read by
	stated *Facts // the facts that stand beside them in rule files, or nil

	rows     *Facts
	header   []sheet.Field // of the first file
	graded   bool
	warnings lang.Diagnostics
}

// A sheetStatement is a facts statement, with how many facts of its name were stated before it.
type sheetStatement struct {
	*lang.FactsFrom
	after map[*Predicate]int
}

// noteSheet puts off the reading of a file until all that is said of its predicate is known.
func (c *compiler) noteSheet(s *lang.FactsFrom) {
	after := map[*Predicate]int{}
	for _, p := range c.base.named[s.Name.Text] {
		after[p] = p.facts.end()
	}
	c.sheets = append(c.sheets, sheetStatement{s, after})
}

func (c *compiler) loadSheets(in Input) {
	c.base.Shelf.volumes = slices.Clip(in.Shelf.volumes)
	byName := map[string][]sheetStatement{}
	for _, s := range c.sheets {
		byName[s.Name.Text] = append(byName[s.Name.Text], s)
	}
	for _, s := range c.sheets {
		if all := byName[s.Name.Text]; all[0].FactsFrom == s.FactsFrom {
			c.loadVolume(all, in.Sheet)
		}
	}
}

// loadVolume gives a predicate the facts of its files and those stated beside them, in the order of their statements.
func (c *compiler) loadVolume(all []sheetStatement, locate func(*lang.FactsFrom) sheet.File) {
	name := &all[0].Name
	l := &sheetLoader{compiler: c, volume: &volume{}, declared: c.declaration(name.Text)}
	l.form = l.describe()
	if shelved := l.shelved(all); shelved != nil {
		l.resume(shelved, name, len(shelved.from) < len(all))
	}
	unread, sound := all[len(l.from):], true
	for _, s := range unread {
		sound = l.load(s, locate) && sound
	}
	c.problems = append(c.problems, l.warnings...)
	if !sound {
		c.unread = append(c.unread, name.Text)
		return
	}
	if len(unread) > 0 {
		l.copyStated(l.stated.end())
		c.base.Shelf.volumes = append(c.base.Shelf.volumes, l.volume)
	}
	c.noteStatement(l.pred, name.Pos)
	l.pred.facts, l.pred.Graded = l.rows, l.pred.Graded || l.graded
}

// declaration returns the parameter or the context with a name, or nil.
func (c *compiler) declaration(name string) *Predicate {
	if context := c.base.context(name); context != nil {
		return context.Pred
	}
	return c.base.Parameter(name)
}

// A sheetLoader fills a volume.
type sheetLoader struct {
	*compiler
	*volume
	declared *Predicate // nil for a plain relation
	pred     *Predicate // nil until a header has shown the arity
	copied   int        // how many of the stated rows are among the facts
}

// describe spells all of a declaration that decides what the cells mean.
func (l *sheetLoader) describe() string {
	switch p := l.declared; {
	case p == nil:
		return ""
	case p.Param == nil:
		return p.Signature()
	default:
		return fmt.Sprint(p.Signature(), p.Param.Kind, p.Param.Choices, p.Param.Min, p.Param.Max)
	}
}

// shelved returns the volume that has the most of these statements, from the first on, and nothing else.
func (l *sheetLoader) shelved(all []sheetStatement) *volume {
	var best *volume
	for _, v := range l.base.Shelf.volumes {
		n := len(v.from)
		if n > len(all) || v.form != l.form || best != nil && n <= len(best.from) ||
			!slices.EqualFunc(v.from, all[:n], func(a *lang.FactsFrom, b sheetStatement) bool { return a == b.FactsFrom }) {
			continue
		}
		p := l.declared
		if p == nil {
			p = l.base.Lookup(all[0].Name.Text, len(v.header))
		}
		var stated *Facts
		if p != nil {
			stated = p.facts
		}
		if stated.equal(v.stated) && (p == nil || p.Function == nil) {
			best = v
		}
	}
	return best
}

// resume starts from a volume of the shelf, and copies it if there is more to add.
func (l *sheetLoader) resume(shelved *volume, name *lang.Name, more bool) {
	*l.volume = *shelved
	l.pred, l.copied = l.predicate(name, len(l.header)), l.stated.end()
	if more {
		l.from, l.warnings, l.rows = slices.Clip(l.from), slices.Clip(l.warnings), l.rows.clone()
	}
}

func (l *sheetLoader) predicate(name *lang.Name, columns int) *Predicate {
	if l.declared != nil {
		return l.declared
	}
	return l.relation(name, columns)
}

// copyStated adds the stated rows, as far as end, that are not among the facts yet.
func (l *sheetLoader) copyStated(end int) {
	for ; l.copied < end; l.copied++ {
		for _, s := range l.stated.Statements(l.copied, nil) {
			l.rows.add(Fact{l.pred, l.stated.Row(l.copied), s.CF, s.Origin})
		}
	}
}

// load reads one file, and reports whether it is free of errors.
func (l *sheetLoader) load(s sheetStatement, locate func(*lang.FactsFrom) sheet.File) bool {
	if locate == nil {
		l.problems.Errorf(s.Path.Pos, "file", "there are no files to read facts from")
		return false
	}
	file := locate(s.FactsFrom)
	r, err := sheet.Open(file)
	if err != nil {
		l.problems.Errorf(s.Path.Pos, "file", "%v", err)
		return false
	}
	fits := len(r.Header()) > 0 && l.fit(s, r.Header())
	if fits {
		l.from = append(l.from, s.FactsFrom)
		l.copyStated(s.after[l.pred])
		l.readRows(r, Origin{Pos: s.Start(), Sheet: filepath.Base(file.Name)})
	}
	problems, err := r.Close()
	if err != nil {
		problems.Errorf(s.Path.Pos, "file", "cannot read %s: %v", file.Name, err)
	}
	if problems.HasErrors() {
		l.problems = append(l.problems, problems...)
		return false
	}
	l.warnings = append(l.warnings, problems...)
	return fits
}

// fit reports whether a file has the columns of the predicate. The first file of a relation sets them.
func (l *sheetLoader) fit(s sheetStatement, header []sheet.Field) bool {
	has := fmt.Sprintf("%s has %s", s.Path.Value, columnList(headings(header)))
	switch p := l.declared; {
	case p != nil && p.Columns() != len(header):
		l.problems.Errorf(s.Path.Pos, "arity", "%s, but %s needs %s", has, lang.QuoteName(p.Name), columnList(p.columnNames()))
		return false
	case len(header) > maxColumns:
		l.problems.Errorf(s.Path.Pos, "arity", "%s, but a relation may have %d at most; leave out those that the rules do not use", has, maxColumns)
		return false
	case l.pred == nil:
		l.pred = l.predicate(&s.Name, len(header))
		l.header, l.stated, l.rows = header, l.pred.facts, newFacts(l.pred)
	case len(header) != len(l.header):
		l.problems.Errorf(s.Path.Pos, "arity", "%s, but %s has %s; the files of one relation need the same columns",
			has, l.from[0].Path.Value, columnList(headings(l.header)))
		return false
	case isReordering(headings(header), headings(l.header)):
		l.warnings.Warnf(s.Path.Pos, sheet.Code, "%s, which %s has in another order; columns count by their place, not by their heading", has, l.from[0].Path.Value)
	}
	if l.pred.Function != nil {
		l.problems.Errorf(s.Name.Pos, "conclusion", "%s is a registered Go function, so it cannot be stated", l.pred.Name)
		l.pred = nil
	}
	return l.pred != nil
}

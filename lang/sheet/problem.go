package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/forwhy/lang"
)

// Code is the code of every diagnostic about a table.
const Code = "table"

// maxErrors is how many errors are reported of one file. More would only repeat them.
const maxErrors = 10

type problem struct {
	Place
	severity lang.Severity
	message  string
}

func (p *problem) Error() string { return p.message }

func problemf(at Place, format string, args ...any) *problem {
	return &problem{at, lang.Error, fmt.Sprintf(format, args...)}
}

// Errorf notes an error in the file. After a few, the rows end early.
func (r *Reader) Errorf(at Place, format string, args ...any) {
	r.note(problemf(at, format, args...))
	r.errors.Add(1)
}

func (r *Reader) warnf(at Place, format string, args ...any) {
	r.note(&problem{at, lang.Warning, fmt.Sprintf(format, args...)})
}

func (r *Reader) note(p *problem) {
	r.noting.Lock()
	defer r.noting.Unlock()
	r.problems = append(r.problems, p)
}

// Close ends the reading, and returns its problems in the order of their lines.
// The error is for a file that could not be read to its end for a reason that has no line.
func (r *Reader) Close() (lang.Diagnostics, error) {
	r.records.close()
	err := r.records.err
	if p, ok := errors.AsType[*problem](err); ok {
		r.problems, err = append(r.problems, p), nil
	}
	slices.SortStableFunc(r.problems, func(a, b *problem) int { return cmp.Or(int(a.Line-b.Line), int(a.Column-b.Column)) })
	count := 0
	for i, p := range r.problems {
		if p.severity == lang.Error {
			count++
		}
		if count > maxErrors {
			p.message, r.problems = "there are more errors from here on", r.problems[:i+1]
			break
		}
	}
	return locate(r.file, r.problems), err
}

// locate gives sorted problems their positions, in a source whose other lines are blank.
func locate(file File, problems []*problem) lang.Diagnostics {
	if len(problems) == 0 {
		return nil
	}
	lines := fetchLines(file, problems)
	source := &lang.Source{Name: file.Name}
	var text strings.Builder
	var located lang.Diagnostics
	line, start := int32(0), 0
	for _, p := range problems {
		if p.Line > line {
			text.WriteString(strings.Repeat("\n", int(p.Line-max(line, 1))))
			line, start = p.Line, text.Len()
			text.WriteString(lines[line])
		}
		offset := start + int(p.Column) - 1
		text.WriteString(strings.Repeat(" ", max(0, offset-text.Len()))) // for a line that could not be fetched
		located = append(located, lang.Diagnostic{Pos: lang.Pos{Source: source, Offset: offset}, Severity: p.severity, Code: Code, Message: p.message})
	}
	source.Text = text.String()
	return located
}

// fetchLines returns those lines of sorted problems that can be read again.
func fetchLines(file File, problems []*problem) map[int32]string {
	raw, err := file.Open()
	if err != nil {
		return nil
	}
	defer func() { _ = raw.Close() }() // it was only read
	lines, number := map[int32]string{}, int32(0)
	for s := blocks(decode(raw)); len(problems) > 0 && s.Scan(); {
		for line := range bytes.Lines(s.Bytes()) {
			for number++; len(problems) > 0 && problems[0].Line == number; problems = problems[1:] {
				lines[number] = string(bytes.TrimRight(line, "\r\n"))
			}
		}
	}
	return lines
}

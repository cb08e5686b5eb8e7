package repl

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"example.com/forwhy"
)

func (s *shell) tell(c call) (result, error) { return s.updated(s.session.Tell(s.work(), c.text)) }

func (s *shell) retract(c call) (result, error) {
	return s.updated(s.session.Retract(s.work(), c.text))
}

func (s *shell) updated(u *forwhy.Update, err error) (result, error) {
	if err != nil {
		return result{}, err
	}
	s.warn(u.Warnings)
	return result{value: u, text: func(p *printer) {
		writeChanged(p, "Removed", u.Removed)
		writeChanged(p, "Added", u.Added)
		writeConsequences(p, "Now follows", u.Follows)
		writeConsequences(p, "No longer follows", u.Lost)
		if u.Unlisted != "" {
			p.linef("What follows is not listed: %s", u.Unlisted)
		}
		if u.Note != "" {
			p.linef("Nothing changed: %s.", u.Note)
		} else if s.oneShot {
			s.errs.linef("This lasts only for the run: no file is changed.")
		}
	}}, nil
}

func writeChanged(p *printer, how string, statements []string) {
	if len(statements) == 1 && !strings.Contains(statements[0], "\n") {
		p.linef("%s: %s", how, statements[0])
	} else {
		writeList(p, how+":", statements)
	}
}

func (s *shell) load(c call) (result, error) {
	var paths []string
	for word, rest := nextWord(c.argument()); word != ""; word, rest = nextWord(rest) {
		if unquoted, err := strconv.Unquote(word); err == nil {
			word = unquoted
		}
		paths = append(paths, expandHome(strings.Trim(word, `"`)))
	}
	warnings, err := s.session.Load(paths...)
	return s.loaded(paths, warnings, err)
}

func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return home + "/" + rest
		}
	}
	return path
}

func (s *shell) reload(call) (result, error) {
	paths := s.session.KnowledgeBase().Files()
	if len(paths) == 0 {
		return note("No file is loaded."), nil
	}
	warnings, err := s.session.Reload()
	return s.loaded(paths, warnings, err)
}

func (s *shell) loaded(paths []string, warnings forwhy.Diagnostics, err error) (result, error) {
	s.warn(warnings)
	return result{
		value: map[string]any{"loaded": paths},
		text:  func(p *printer) { p.linef("Loaded %s.", strings.Join(paths, ", ")) },
	}, err
}

func (s *shell) reset(call) (result, error) {
	if err := s.session.Reset(); err != nil {
		return result{}, err
	}
	s.consultation = consultation{}
	return note("What was told, retracted and answered is forgotten."), nil
}

func (s *shell) trace(c call) (result, error) {
	switch c.argument() {
	case "":
	case "on", "off":
		s.setTracing(c.argument() == "on")
	default:
		return result{}, fmt.Errorf("trace takes on or off, not %s", c.argument())
	}
	if s.tracing {
		return note("Tracing is on."), nil
	}
	return note("Tracing is off."), nil
}

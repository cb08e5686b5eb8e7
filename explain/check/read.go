package check

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/forwhy/explain"
	"example.com/forwhy/lang"
)

// MaxSize is the most bytes that Read takes, which is about a million steps.
const MaxSize = 256 << 20

// Read reads a proof from JSON. If the text is not one, the error is a lang.Diagnostics with its place.
func Read(name string, r io.Reader) (*explain.Proof, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%s: a proof may have at most %d MiB", name, MaxSize>>20)
	}
	if data = bytes.TrimPrefix(data, []byte("\uFEFF")); bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		// PowerShell saves what a command prints as UTF-16.
		if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	p := new(explain.Proof)
	offset, message := complaint(json.Unmarshal(data, p), p)
	if message == "" {
		return p, nil
	}
	if offset < 0 {
		offset = len(data) - len(bytes.TrimLeft(data, " \t\r\n"))
	}
	var problems lang.Diagnostics
	problems.Errorf(lang.Pos{Source: lang.NewSource(name, string(data)), Offset: offset}, "proof", "this is not a proof: %s", message)
	return nil, problems
}

// complaint says what keeps a decoded value from being a proof, and where. The offset is -1 for the value as a whole.
func complaint(err error, p *explain.Proof) (offset int, message string) {
	const hint = "how, whynot and whatif write one with --format json"
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return max(int(syntax.Offset)-1, 0), syntax.Error() + "; " + hint
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return int(wrong.Offset) - 1, fmt.Sprintf("%s should be %s", wrong.Field, describe(wrong.Type))
	}
	switch {
	case err != nil || !slices.Contains([]string{"how", "whynot", "whatif"}, p.Verb):
		return -1, `it should be an object whose "verb" is how, whynot or whatif; ` + hint
	case p.Query == "" || p.Steps == nil || p.Roots == nil:
		return -1, `it needs a "query", "roots" and "steps"`
	}
	return 0, ""
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	}
	return "an object"
}

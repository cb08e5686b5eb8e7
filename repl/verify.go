package repl

import "errors"

func (s *shell) verify(c call) (result, error) {
	if c.proof == "" {
		return result{}, errors.New("verify needs --proof FILE, as in: verify --proof proof.json")
	}
	return result{}, errors.ErrUnsupported
}

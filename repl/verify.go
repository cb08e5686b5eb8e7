package repl

import (
	"errors"
	"os"
	"strings"

	"example.com/forwhy"
	"example.com/forwhy/explain"
)

func (s *shell) verify(c call) (result, error) {
	proof, err := s.readProof(c.proof)
	if err != nil {
		return result{}, err
	}
	v, err := s.session.Verify(s.work(), proof)
	if err != nil {
		return result{}, err
	}
	if !v.Valid {
		return result{value: v, status: Faulty, text: func(p *printer) { writeProblems(p, v) }}, nil
	}
	return result{value: v, text: func(p *printer) { writeValid(p, proof, v) }}, nil
}

func (s *shell) readProof(path string) (*forwhy.Proof, error) {
	switch {
	case path == "":
		return nil, errors.New("verify needs --proof FILE, as in: --proof proof.json")
	case path == "-" && !s.oneShot:
		return nil, errors.New("at the prompt, standard input holds the commands; give --proof a file")
	case path == "-":
		return s.readPiped()
	case !s.oneShot:
		path = strings.Trim(path, `"`)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	proof, err := forwhy.ReadProof(path, file)
	return proof, errors.Join(err, file.Close())
}

// readPiped reads a proof from standard input. A read cannot be cancelled, so an interrupt leaves it behind.
func (s *shell) readPiped() (*forwhy.Proof, error) {
	var proof *forwhy.Proof
	done := make(chan error, 1)
	go func() {
		var err error
		proof, err = forwhy.ReadProof("standard input", s.console.In)
		done <- err
	}()
	select {
	case <-s.ctx.Done():
		return nil, errInterrupted
	case err := <-done:
		return proof, err
	}
}

func writeValid(p *printer, proof *forwhy.Proof, v *forwhy.Verification) {
	query := explain.Clip(strings.Join(strings.Fields(proof.Query), " "), 100)
	shows := query + " holds"
	if proof.Verb == "whatif" {
		shows = counted(len(proof.Changes), "change")
	} else if !proof.Holds {
		shows = query + " does not hold"
	}
	trust := "."
	if len(v.Assumed) > 0 {
		trust = ", given " + counted(len(v.Assumed), "assumption") + " taken from the proof on trust:"
	}
	p.linef("%s: %s, in %s%s", green("valid"), shows, counted(v.Steps, "step"), trust)
	// Each is listed, or a long list could hide the one that the proof turns on.
	for _, assumption := range v.Assumed {
		p.linef("  %s", assumption)
	}
	if v.Moved > 0 {
		p.linef("%s", faint("The place cited is out of date in "+counted(v.Moved, "step")+"."))
	}
}

func writeProblems(p *printer, v *forwhy.Verification) {
	const most = 5
	p.linef("%s:", red("not valid"))
	for _, problem := range v.Problems[:min(len(v.Problems), most)] {
		p.linef("  %s", strings.ReplaceAll(problem.Error(), "\n", " "))
	}
	if len(v.Problems) > most {
		p.linef("  and more, which --json lists")
	}
}

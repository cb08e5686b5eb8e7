package forwhy_test

import (
	"testing"
	"testing/fstest"

	"example.com/forwhy"
)

func TestLoadingAFileAgainReadsItsIncludesAgain(t *testing.T) {
	files := fstest.MapFS{
		"top.rules":    {Data: []byte(`include "middle.rules".`)},
		"middle.rules": {Data: []byte(`include "top.rules". include "bottom.rules".`)},
		"bottom.rules": {Data: []byte("p(a).")},
	}
	s := must(forwhy.LoadFS(files, "top.rules")).NewSession()
	files["bottom.rules"].Data = []byte("p(a). p(b).")
	must(s.Load("top.rules"))
	wantRows(t, s, "p(?x)", 2)
}

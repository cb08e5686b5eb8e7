package sheet_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"example.com/forwhy/lang/sheet"
)

func BenchmarkRead(b *testing.B) {
	var text strings.Builder
	text.WriteString("from,to\r\n")
	for i := range 450_000 {
		fmt.Fprintf(&text, "n%d,n%d\r\n", i*7919%150_000, i/3)
	}
	b.ReportAllocs()
	for b.Loop() {
		r, err := sheet.Open(sheet.File{Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text.String())), nil }})
		if err != nil {
			b.Fatal(err)
		}
		for range r.Batches() {
		}
		if problems, err := r.Close(); err != nil || len(problems) > 0 {
			b.Fatal(err, problems)
		}
	}
}

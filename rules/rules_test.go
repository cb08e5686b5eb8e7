package rules_test

import (
	"io/fs"
	"testing"

	"example.com/forwhy"
	"example.com/forwhy/rules"
)

func TestKnowledgeBases(t *testing.T) {
	files, err := fs.Glob(rules.FS, "*.rules")
	if err != nil || len(files) == 0 {
		t.Fatalf("no knowledge bases are embedded: %v", err)
	}
	for _, file := range files {
		t.Run(file, func(t *testing.T) {
			base, err := forwhy.LoadFS(rules.FS, file)
			if err != nil {
				t.Fatal(err)
			}
			if warnings := base.Warnings(); len(warnings) > 0 {
				t.Errorf("it loads with warnings:\n%v", warnings)
			}
			if base.Title() == "" {
				t.Error("it has no title")
			}
			runCases(t, base)
		})
	}
}

func runCases(t *testing.T, base *forwhy.KnowledgeBase) {
	results, err := base.Test(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if len(results) == 0 {
		t.Error("it has no cases")
	}
	for _, result := range results {
		if result.Error != "" {
			t.Errorf("%s: case %q: %s", result.Place, result.Name, result.Error)
		}
		for _, check := range result.Checks {
			if !check.Passed {
				t.Errorf("%s: expected %s, found cf %s", check.Place, check.Expected, check.Found)
			}
		}
	}
}

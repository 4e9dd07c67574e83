package main

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"lanes-index/db/catalog"
	"lanes-index/internal/testbed"
)

func TestSchemaPageIsTheCatalogs(t *testing.T) {
	tables, err := describeRelations(catalog.Postgres.At(math.MaxInt64))
	testbed.Must(t, err)
	page, err := os.ReadFile(testbed.ProjectPath(schemaPage))
	testbed.Must(t, err)
	if !strings.HasSuffix(string(page), generatedPartOpening+tables) {
		t.Errorf("%s was edited below its mark; change the COMMENTs, and run `go generate ./...`", schemaPage)
	}
}

func TestAColumnWithoutACommentFailsTheGenerator(t *testing.T) {
	objects := catalog.Postgres.At(math.MaxInt64)
	objects[0].Columns = append(slices.Clone(objects[0].Columns), catalog.Column{Name: "width", Type: "bigint"})
	objects[1].Comment = ""
	_, err := describeRelations(objects)
	for _, want := range []string{objects[0].Name + ".width has no COMMENT", objects[1].Name + " has no COMMENT"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lanes-index/internal/testbed"
)

func TestGeneratedCodeIsCurrent(t *testing.T) {
	current, err := inputChecksums(os.DirFS(testbed.ProjectPath(".")))
	testbed.Must(t, err)
	recorded, err := os.ReadFile(testbed.ProjectPath(inputChecksumsPath))
	testbed.Must(t, err)
	if diff := cmp.Diff(string(recorded), current); diff != "" {
		t.Errorf("the generated code is stale; run `go generate ./...`, since `sqlc generate` does only a part. These changed:\n%s", diff)
	}
}

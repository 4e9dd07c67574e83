package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

const inputsPath = "db/inputs.sum"

// inputs lists a checksum of each file from which code is generated.
func inputs(project fs.FS) (string, error) {
	var list strings.Builder
	for _, pattern := range []string{"sqlc.yaml", "migrations/*/*.sql", "queries/*/*.sql", "internal/generate/templates/*"} {
		paths, _ := fs.Glob(project, pattern) // the patterns are valid
		for _, path := range paths {
			text, err := fs.ReadFile(project, path)
			if err != nil {
				return "", err
			}
			fmt.Fprintf(&list, "%.8x %s\n", sha256.Sum256(text), path)
		}
	}
	return list.String(), nil
}

// recordInputs is the last step, so that a test can tell a whole run from sqlc's part of one.
func recordInputs() error {
	list, err := inputs(os.DirFS("."))
	if err != nil {
		return err
	}
	return os.WriteFile(inputsPath, []byte(list), 0o644)
}

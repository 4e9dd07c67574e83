package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

const inputChecksumsPath = "db/inputs.sum"

// inputChecksums returns a line for each file from which code is generated, with the file's checksum and path.
func inputChecksums(project fs.FS) (string, error) {
	var list strings.Builder
	for _, pattern := range []string{"sqlc.yaml", "migrations/*/*.sql", "queries/*/*.sql", "internal/generate/templates/*"} {
		paths, _ := fs.Glob(project, pattern) // Glob fails only on an invalid pattern.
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

// writeInputChecksums writes to db/inputs.sum the checksums of the files from which code is generated. It is the last
// step of `go generate`, so that a test can tell a whole run from a run of sqlc alone.
func writeInputChecksums() error {
	list, err := inputChecksums(os.DirFS("."))
	if err != nil {
		return err
	}
	return os.WriteFile(inputChecksumsPath, []byte(list), 0o644)
}

package workspace

import (
	"cmp"
	"os"
	"path/filepath"

	"lanes-index/internal/config"
	"lanes-index/internal/helper"
	"lanes-index/internal/register"
)

// AliasFile is a repos.tsv. One that is not there has no Path.
type AliasFile struct{ Path, Text string }

func readAliasFile(path string) AliasFile {
	text, err := os.ReadFile(path)
	if err != nil {
		return AliasFile{} // each is optional
	}
	return AliasFile{path, string(text)}
}

// ToolkitAliasPath finds the repos.tsv that ships with the toolkit, as that does. It is empty if there is none.
func ToolkitAliasPath(h helper.Helper) string {
	paths := []string{os.Getenv("LANES_REPOS_TSV_SHIPPED")}
	if dir := os.Getenv("OPENREPOTOOLS_BIN_DIR"); dir != "" {
		paths = append(paths, filepath.Join(config.ExpandHome(dir), "repos.tsv"))
	}
	if h != "" {
		for _, script := range []string{string(h), config.RealPath(string(h))} {
			paths = append(paths, filepath.Join(filepath.Dir(script), "repos.tsv"))
		}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			path, _ = filepath.Abs(path)
			return path
		}
	}
	return ""
}

// ReadAliases reads one file's aliases. They are nil if there is no such file.
func ReadAliases(path string) register.Repos {
	file := readAliasFile(path)
	if file.Path == "" {
		return nil
	}
	return Aliases([]AliasFile{file})
}

// AliasFiles reads what the toolkit would: the estate's aliases, from the working tree, and then its own.
func (w Workspace) AliasFiles(h helper.Helper) []AliasFile {
	own := filepath.Join(w.Root, register.ReposPath)
	estate := readAliasFile(cmp.Or(os.Getenv("LANES_REPOS_TSV"), own))
	if estate.Path == own {
		estate.Path = register.ReposPath
	}
	return []AliasFile{estate, readAliasFile(ToolkitAliasPath(h))}
}

// Aliases merges files, of which the first to give an alias decides it.
func Aliases(files []AliasFile) register.Repos {
	repos := register.Repos{}
	for _, file := range files {
		repos.AddFile(file.Text)
	}
	return repos
}

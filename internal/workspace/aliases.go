package workspace

import (
	"cmp"
	"os"
	"path/filepath"

	"lanes-index/internal/config"
	"lanes-index/internal/helper"
	"lanes-index/internal/register"
)

// AliasFile is a repos.tsv, which holds repository aliases. Path is empty if the file does not exist.
type AliasFile struct{ Path, Text string }

func readAliasFile(path string) AliasFile {
	text, err := os.ReadFile(path)
	if err != nil {
		return AliasFile{} // Every alias file is optional.
	}
	return AliasFile{path, string(text)}
}

// ToolkitAliasPath returns the path of the repos.tsv that ships with the toolkit, or the empty string if there is none.
// It looks in the same places as the toolkit does.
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

// ReadAliases returns the repository aliases in one file, or nil if there is no such file.
func ReadAliases(path string) register.Repos {
	file := readAliasFile(path)
	if file.Path == "" {
		return nil
	}
	return Aliases([]AliasFile{file})
}

// AliasFiles returns the alias files that the toolkit would read: first the register's repos.tsv, from the working
// tree, and then the one that ships with the toolkit.
func (w Workspace) AliasFiles(h helper.Helper) []AliasFile {
	workTreePath := filepath.Join(w.Root, register.ReposPath)
	registerFile := readAliasFile(cmp.Or(os.Getenv("LANES_REPOS_TSV"), workTreePath))
	if registerFile.Path == workTreePath {
		registerFile.Path = register.ReposPath
	}
	return []AliasFile{registerFile, readAliasFile(ToolkitAliasPath(h))}
}

// Aliases merges the aliases of several files. If two files define the same alias, the earlier file wins.
func Aliases(files []AliasFile) register.Repos {
	repos := register.Repos{}
	for _, file := range files {
		repos.AddFile(file.Text)
	}
	return repos
}

// Command lanes-index keeps a derived, non-gating SQL index of a lane register.
package main

import (
	"os"

	"lanes-index/internal/cli"
)

// version is stamped in by scripts/release.
var version = "dev"

func main() { os.Exit(cli.Main(version, os.Args[1:])) }

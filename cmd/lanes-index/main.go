// Command lanes-index keeps an SQL index of a lane register. The index is derived from the register's files, and never
// blocks a write to them.
package main

import (
	"os"

	"lanes-index/internal/cli"
)

// version is the release's version, which scripts/release sets at link time.
var version = "dev"

func main() { os.Exit(cli.Main(version, os.Args[1:])) }

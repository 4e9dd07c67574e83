package cli

import (
	"fmt"

	"lanes-index/internal/config"
)

type modeCmd struct{}

func (modeCmd) Run(a *app) error { return a.printMode("index") }

// registerCmd implements `register read`, which only prints "mode index". The command belongs to the toolkit's SQL
// register, but newer toolkits run it even when the register is kept in files.
type registerCmd struct {
	Read registerReadCmd `cmd:"" passthrough:"" help:"Print 'mode index', whatever the flags. Newer toolkits ask this before they read."`
}

type registerReadCmd struct {
	Flags []string `arg:"" optional:"" help:"The toolkit's flags, which are ignored."`
}

func (registerReadCmd) Run(a *app) error { return a.printMode("mode index") }

// printMode prints the given answer to a question that the toolkit asks before each write. It fails if the
// configuration says mode=primary, which means that the register has moved to SQL. It opens no store, since the toolkit
// is waiting.
func (a *app) printMode(answer string) error {
	location := config.Locate()
	mode, warning := location.Mode()
	if mode == "primary" {
		return exitError{exitSQLRegister, fmt.Errorf("%s says mode=primary: this estate has moved to a SQL register, which this "+
			"lanes-index does not implement; put back the one that ships with openRepoTools", location.Path)}
	}
	if warning != "" {
		a.note(warning)
	}
	a.out.Linef("%s", answer)
	return nil
}

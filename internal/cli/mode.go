package cli

import (
	"fmt"

	"lanes-index/internal/config"
)

type modeCmd struct{}

func (modeCmd) Run(a *app) error { return a.sayMode("index") }

// registerCmd is the one command of the toolkit's SQL register that it runs whatever the mode.
type registerCmd struct {
	Read registerReadCmd `cmd:"" passthrough:"" help:"Print 'mode index', whatever the flags. Newer toolkits ask this before they read."`
}

type registerReadCmd struct {
	Flags []string `arg:"" optional:"" help:"The toolkit's; they change nothing."`
}

func (registerReadCmd) Run(a *app) error { return a.sayMode("mode index") }

// sayMode opens no store, since the toolkit waits for it.
func (a *app) sayMode(answer string) error {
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

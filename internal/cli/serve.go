package cli

import (
	"context"
	"fmt"
	"net"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/query"
	"lanes-index/internal/store"
	"lanes-index/internal/web"
)

type serveCmd struct {
	Listen      string   `default:"127.0.0.1:7420" placeholder:"HOST:PORT" help:"Where to listen. Default: ${default}. Port 0 takes a free one."`
	Source      string   `placeholder:"S" help:"The register to show, as register:<repository>. Default: the workspace's, or else the first in the index."`
	AllowRemote bool     `help:"Allow an address other than loopback. There is no login: whoever can connect can read the register."`
	AllowHost   []string `placeholder:"NAME" help:"A host name by which browsers may reach the dashboard, such as a proxy's."`
}

func (c serveCmd) Run(ctx context.Context, a *app) error {
	options, err := c.options(ctx, a)
	if err != nil {
		return err
	}
	address, err := net.ResolveTCPAddr("tcp", c.Listen)
	if err != nil {
		return usagef("--listen %s is not HOST:PORT: %w", c.Listen, err)
	}
	if !address.IP.IsLoopback() && !c.AllowRemote {
		return fault.Refused.Errorf("%s is not a loopback address, and the dashboard has no login; "+
			"listen on 127.0.0.1, or add --allow-remote to let whoever can connect read the register", c.Listen)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("the dashboard cannot start: %w; choose another address with --listen", err)
	}
	a.out.Linef("lanes-index serve: http://%s/ (Ctrl-C stops it)", listener.Addr())
	_ = a.out.Flush() // finish reports it
	return web.Serve(ctx, listener, options)
}

// options refuses what no later sync could mend. A missing index is not that: the pages explain it.
func (c serveCmd) options(ctx context.Context, a *app) (options web.Options, err error) {
	options = web.Options{Config: config.Locate(), AnyAddress: c.AllowRemote, Hosts: c.AllowHost}
	cfg, err := options.Config.Load()
	if err == nil {
		err = store.CheckLogin(cfg, cfg.Reader)
	}
	if err == nil {
		options.Settings, err = query.NewSettings(nil)
	}
	if err == nil && c.Source != "" {
		options.Source, err = a.registerSource(ctx, c.Source)
	}
	if err != nil {
		return options, err
	}
	switch ws, h, err := a.workspace(ctx); {
	case err != nil && a.chosenWorkspace != "":
		return options, err
	case err == nil && (options.Source == "" || options.Source == ws.Source):
		options.Source, options.Checkout = ws.Source, &web.Checkout{Workspace: ws, Helper: h}
	default:
		a.note("no checkout of the register was found, so lag and repository aliases are left out; --workspace names one")
	}
	return options, nil
}

package cli

import (
	"context"
	"fmt"
	"net"
	"strings"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/register"
	"lanes-index/internal/store"
	"lanes-index/internal/web"
)

type serveCmd struct {
	Listen      string   `default:"127.0.0.1:7420" placeholder:"HOST:PORT" help:"Where to listen. Default: ${default}. Port 0 takes a free one."`
	Source      string   `placeholder:"S" help:"The register to show, or all. Default: your workspace's register, or else all."`
	AllowRemote bool     `help:"Allow an address other than loopback. There is no login: whoever can connect can read the register."`
	AllowHost   []string `placeholder:"NAME" help:"A host name by which browsers may reach the dashboard, such as a proxy's. With :PORT, only at that port."`
	BasePath    string   `placeholder:"/PATH" help:"Serve everything under this path, for a proxy that passes it on."`
}

func (c serveCmd) Run(ctx context.Context, a *app) error {
	options, err := c.webOptions()
	if err != nil {
		return err
	}
	ws, err := a.workspace(ctx)
	if err == nil {
		options.Index = options.Index.WithCheckout(ws)
	} else if a.chosenWorkspace != "" {
		return err
	}
	if options.Index.Checkout == nil {
		a.note("no checkout of the register was found, so the lag is unknown; --workspace names one")
	}
	listener, err := c.listen()
	if err != nil {
		return err
	}
	announceAddress(a, "serve", listener, options)
	return web.Serve(ctx, listener, options)
}

// listen opens the --listen address. It refuses an address other than loopback unless --allow-remote was given.
func (c serveCmd) listen() (net.Listener, error) {
	address, err := net.ResolveTCPAddr("tcp", c.Listen)
	if err != nil {
		return nil, usagef("--listen %s is not HOST:PORT: %w", c.Listen, err)
	}
	if !address.IP.IsLoopback() && !c.AllowRemote {
		return nil, fault.Refused.Errorf("%s is not a loopback address, and the dashboard has no login; "+
			"listen on 127.0.0.1, or add --allow-remote to let whoever can connect read the register", c.Listen)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("the dashboard cannot start: %w; choose another address with --listen", err)
	}
	return listener, nil
}

func announceAddress(a *app, command string, listener net.Listener, options web.Options) {
	a.out.Linef("lanes-index %s: http://%s%s/ (Ctrl-C stops it)", command, listener.Addr(), options.BasePath)
	_ = a.out.Flush() // app.finish reports any failure to write.
}

// webOptions builds the dashboard's options, and fails on a mistake in the flags or the configuration. It does not fail
// if the index is missing, since the pages say so and a later sync can create the index.
func (c serveCmd) webOptions() (web.Options, error) {
	options := web.Options{Index: open.Index{Config: config.Locate()}, AnyAddress: c.AllowRemote, Hosts: c.AllowHost}
	for part := range strings.FieldsFuncSeq(c.BasePath, func(r rune) bool { return r == '/' }) {
		if !register.IsLaneName(part) || strings.Trim(part, ".") == "" {
			return options, usagef("--base-path %s is not a plain path; use letters, digits and ._- between slashes, as in /team", c.BasePath)
		}
		options.BasePath += "/" + part
	}
	cfg, err := options.Index.Config.Load()
	if err == nil {
		err = store.CheckLogin(cfg, cfg.Reader)
	}
	if err == nil {
		options.Settings, err = reads.NewSettings()
	}
	if err == nil {
		options.Index, err = options.Index.WithSource(c.Source)
	}
	return options, err
}

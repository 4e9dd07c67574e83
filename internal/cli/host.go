package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"lanes-index/internal/chat"
	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/host"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	indexing "lanes-index/internal/sync"
	"lanes-index/internal/web"
)

type hostCmd struct {
	URLs      []string      `arg:"" optional:"" name:"url" help:"A register's repository, as git clone takes it."`
	Registers string        `placeholder:"FILE" help:"A file that lists more registers, one URL a line. It is read again each round. Default: lanes-index.registers, in the configuration's folder."`
	Every     time.Duration `default:"30s" placeholder:"TIME" help:"How often to fetch each register. After ten such intervals with no success, it is out of touch. Default: ${default}."`
	Once      bool          `help:"Do one round, with no dashboard or chat. Exit 1 if any register failed."`
	Link      string        `placeholder:"URL" help:"The dashboard's address, for the links in the chat."`
	Level     string        `placeholder:"V" predictor:"level" help:"Tell the chat only about incidents of this level: act, watch or tidy."`
	Dashboard serveCmd      `embed:""`
}

// shortestFetchInterval keeps a mistyped --every from hammering the remotes.
const shortestFetchInterval = 100 * time.Millisecond

func (c hostCmd) checkFlags() error {
	switch {
	case c.Every < shortestFetchInterval:
		return usagef("--every %v is under %v; give a time such as 30s or 2m", c.Every, shortestFetchInterval)
	case c.Link != "" && !chat.IsWebAddress(c.Link):
		return usagef("--link must be the dashboard's address, such as https://lanes.example.com")
	case c.Level != "" && !slices.Contains(reads.IncidentLevels(), c.Level):
		return usagef("--level %s is not one of %s", c.Level, strings.Join(reads.IncidentLevels(), ", "))
	case config.IndexIsOff():
		return fault.Refused.Errorf("LANES_INDEX=off, so a host would index nothing; unset it")
	}
	return nil
}

func (c hostCmd) Run(ctx context.Context, a *app) error {
	if err := c.checkFlags(); err != nil {
		return err
	}
	location := config.Locate()
	folder := filepath.Dir(location.Path)
	h, err := host.New(host.Options{
		List:  host.List{URLs: c.URLs, File: cmp.Or(c.Registers, filepath.Join(folder, "lanes-index.registers")), Required: c.Registers != ""},
		Every: c.Every, Config: location,
		Writer: indexing.Writer{Version: a.version, Warn: a.note, Report: func(outcome indexing.Outcome) {
			for _, line := range append(outcome.Warnings, outcome.Subject()+" - "+outcome.Summary()) {
				a.note(line)
			}
		}},
	})
	if err != nil {
		return err
	}
	defer h.Close()
	if !c.Once {
		return c.keepHosting(ctx, a, h, filepath.Join(folder, "lanes-index.webhook"))
	}
	if err := h.Enrol(ctx); err != nil {
		return err
	}
	return h.RunOneRound(ctx)
}

// keepHosting runs the rounds of syncs, the dashboard and the chat until a signal comes. Stopping on a signal is not an
// error.
func (c hostCmd) keepHosting(ctx context.Context, a *app, h *host.Host, webhooksFile string) error {
	exitSoonAfter(ctx, 5*time.Second)
	webhooks, err := chat.ReadWebhooks(webhooksFile)
	if err != nil {
		return err
	}
	c.Dashboard.Source = cmp.Or(c.Dashboard.Source, open.AllSources)
	options, err := c.Dashboard.webOptions()
	if err != nil {
		return err
	}
	listener, err := c.Dashboard.listen()
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // The dashboard also closes the listener, once it has started.
	// Each round tries the store again, so the host gives up only on an error that waiting cannot mend.
	if err := h.Enrol(ctx); host.IsStoreDown(err) {
		a.note("waiting for the store: " + err.Error())
	} else if err != nil && ctx.Err() == nil {
		return fault.Refused.Errorf("%w", err)
	}
	announceAddress(a, "host", listener, options)

	notifier := chat.New(webhooks, chat.Options{Dashboard: c.Link, Level: c.Level, Log: a.note, IsListed: h.IsListed, IsUntried: h.IsUntried})
	options.Troubles = notifier.Troubles
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { h.Run(ctx) })
	running.Go(func() {
		const longestWaitForSummary = time.Minute
		waiting, cancel := context.WithTimeout(ctx, longestWaitForSummary)
		defer cancel()
		h.AwaitFirstRound(waiting)
		notifier.Run(ctx)
	})
	return web.Serve(ctx, listener, options)
}

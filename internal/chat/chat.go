package chat

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/follow"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
)

// Options say which incidents a Chat posts, and how it links to them.
type Options struct {
	// Dashboard is the dashboard's URL, or empty for messages without links. Level, if set, limits the messages to
	// incidents of that level.
	Dashboard, Level string
	Log              func(string)
	// IsListed reports whether the host follows a register. IsUntried reports whether the host's first attempt to fetch
	// and sync a register has yet to end.
	IsListed, IsUntried func(source string) bool
}

// Chat posts changes of incidents to webhooks. Webhooks that want the same view share one watch of its incidents, and
// webhooks with the same URL share one sender.
type Chat struct {
	Options
	senders       []*sender
	sendersByView map[string][]*sender
	// troubleByView maps each view that cannot be followed to a sentence that says why.
	troubleByView sync.Map
}

// New returns a Chat for the webhooks. Nothing is contacted until Run is called.
func New(webhooks []Webhook, options Options) *Chat {
	c, byURL := &Chat{Options: options, sendersByView: map[string][]*sender{}}, map[string]*sender{}
	for _, hook := range webhooks {
		if byURL[hook.url] == nil {
			byURL[hook.url] = &sender{Webhook: hook, log: options.Log, wake: make(chan struct{}, 1)}
			c.senders = append(c.senders, byURL[hook.url])
		}
		c.sendersByView[hook.view] = lists.WithoutRepeats(append(c.sendersByView[hook.view], byURL[hook.url]))
	}
	return c
}

// Run follows the incidents and posts their changes to the webhooks, until ctx ends.
func (c *Chat) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, s := range c.senders {
		running.Go(func() { s.run(ctx) })
	}
	for view := range c.sendersByView {
		running.Go(func() { c.watchWithRetries(ctx, view) })
	}
	running.Wait()
}

// Troubles returns a sentence for each webhook that is not getting its messages, with the reason.
func (c *Chat) Troubles() []string {
	troubles := lists.Map(c.senders, (*sender).lastTrouble)
	for _, view := range slices.Sorted(maps.Keys(c.sendersByView)) {
		cause, _ := c.troubleByView.Load(view)
		text, _ := cause.(string)
		troubles = append(troubles, text)
	}
	return lists.Where(troubles, func(trouble string) bool { return trouble != "" })
}

// watchWithRetries watches a view's incidents until ctx ends. If the watch fails, for instance because the store does
// not have the view's register yet, it pauses and starts again.
func (c *Chat) watchWithRetries(ctx context.Context, view string) {
	const pause = 10 * time.Second
	for {
		err := fault.CatchPanic(func() error { return c.follow(ctx, view) })
		if ctx.Err() != nil {
			return
		}
		// The error is replaced because it quotes the register's name. If a webhook's URL has a stray space in it, that
		// "name" is really the secret end of the URL.
		if fault.KindOf(err) == fault.NotFound {
			err = errors.New("the index has no register of the name that follows its URL")
		}
		trouble := "The webhook on " + c.sendersByView[view][0].location + " is told nothing, since " + err.Error()
		if before, _ := c.troubleByView.Swap(view, trouble); before != trouble {
			c.Log(trouble)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

// follow watches the incidents of one view. For the view's webhooks, it first queues a summary of the incidents that
// are already open, and then each later change.
func (c *Chat) follow(ctx context.Context, view string) error {
	format, started := formatter{c.Dashboard, view}, false
	// heldBack delays the news that a newly listed register cannot be read, until the host has tried once to fetch and
	// sync that register.
	heldBack := map[string]follow.Change{}
	watch := open.Watch{Incidents: reads.Incidents{Level: c.Level}, HasLeft: func(source string) bool { return !c.IsListed(source) }}
	return watch.Run(ctx, open.Session{Index: true, Source: view, NoWorkspace: true}, func(result open.WatchUpdate) error {
		c.troubleByView.Delete(view)
		var summary *message
		var items []wordedChange
		if started {
			items = lists.Map(c.changesToPost(result, heldBack), format.describeChange)
		} else {
			summary, started = format.summary(result.Changes), true
		}
		for _, s := range c.sendersByView[view] {
			s.enqueue(summary, items)
		}
		return nil
	})
}

// changesToPost returns the changes in result that the webhooks should get. The news that a register cannot be read
// waits in heldBack until the host has tried once to fetch and sync that register. The news is dropped if the register
// becomes readable first.
func (c *Chat) changesToPost(result open.WatchUpdate, heldBack map[string]follow.Change) (changes []follow.Change) {
	for _, change := range result.Changes {
		_, isHeldBack := heldBack[change.Source]
		switch {
		case change.Change == follow.Unknown && c.IsUntried(change.Source):
			heldBack[change.Source] = change
		case change.Change == follow.Known && isHeldBack:
			delete(heldBack, change.Source)
		default:
			changes = append(changes, change)
		}
	}
	for _, left := range result.Origin.LeftOut {
		if change, isHeldBack := heldBack[left.Source]; isHeldBack && !c.IsUntried(left.Source) {
			change.Cause = left.Cause
			changes = append(changes, change)
			delete(heldBack, left.Source)
		}
	}
	return changes
}

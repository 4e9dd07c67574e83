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

// Options say what to tell.
type Options struct {
	// Dashboard is the address for links, and Level the only one to tell of. Either may be empty.
	Dashboard, Level string
	Log              func(string)
	// IsListed reports whether the host follows a register, and IsUntried whether its first round has yet to end.
	IsListed, IsUntried func(source string) bool
}

// Chat has a follower for each view, and a sender for each URL.
type Chat struct {
	Options
	senders []*sender
	byView  map[string][]*sender
	// unfollowed has, by view, why that cannot be followed.
	unfollowed sync.Map
}

// New contacts nothing.
func New(webhooks []Webhook, options Options) *Chat {
	c, byURL := &Chat{Options: options, byView: map[string][]*sender{}}, map[string]*sender{}
	for _, hook := range webhooks {
		if byURL[hook.url] == nil {
			byURL[hook.url] = &sender{Webhook: hook, log: options.Log, wake: make(chan struct{}, 1)}
			c.senders = append(c.senders, byURL[hook.url])
		}
		c.byView[hook.view] = lists.WithoutRepeats(append(c.byView[hook.view], byURL[hook.url]))
	}
	return c
}

// Run tells the webhooks until ctx ends.
func (c *Chat) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, s := range c.senders {
		running.Go(func() { s.run(ctx) })
	}
	for view := range c.byView {
		running.Go(func() { c.keepFollowing(ctx, view) })
	}
	running.Wait()
}

// Troubles has a sentence for each webhook that is not being told.
func (c *Chat) Troubles() []string {
	troubles := lists.Map(c.senders, (*sender).lastTrouble)
	for _, view := range slices.Sorted(maps.Keys(c.byView)) {
		cause, _ := c.unfollowed.Load(view)
		text, _ := cause.(string)
		troubles = append(troubles, text)
	}
	return lists.Where(troubles, func(trouble string) bool { return trouble != "" })
}

// keepFollowing starts again after a failure, such as a register's name that the store does not have yet.
func (c *Chat) keepFollowing(ctx context.Context, view string) {
	const pause = 10 * time.Second
	for {
		err := fault.CatchPanic(func() error { return c.follow(ctx, view) })
		if ctx.Err() != nil {
			return
		}
		if fault.KindOf(err) == fault.NotFound { // The name that the error has may be the end of a URL with a space in it.
			err = errors.New("the index has no register of the name that follows its URL")
		}
		trouble := "The webhook on " + c.byView[view][0].name + " is told nothing, since " + err.Error()
		if before, _ := c.unfollowed.Swap(view, trouble); before != trouble {
			c.Log(trouble)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

func (c *Chat) follow(ctx context.Context, view string) error {
	words, started := wording{c.Dashboard, view}, false
	// hushed has the registers that joined the list, and were unknown only until their first round.
	hushed := map[string]follow.Change{}
	watch := open.Watch{Incidents: reads.Incidents{Level: c.Level}, HasLeft: func(source string) bool { return !c.IsListed(source) }}
	return watch.Run(ctx, open.Session{Index: true, Source: view, NoWorkspace: true}, func(look open.ReadResult) error {
		c.unfollowed.Delete(view)
		var summary *batch
		var items []item
		if started {
			items = lists.Map(c.worthTelling(look, hushed), words.change)
		} else {
			summary, started = words.summary(look.Changes), true
		}
		for _, s := range c.byView[view] {
			s.queue(summary, items)
		}
		return nil
	})
}

// worthTelling holds back that a register is unknown until its first round has ended, and says nothing if that went well.
func (c *Chat) worthTelling(look open.ReadResult, hushed map[string]follow.Change) (changes []follow.Change) {
	for _, change := range look.Changes {
		_, isHushed := hushed[change.Source]
		switch {
		case change.Change == follow.Unknown && c.IsUntried(change.Source):
			hushed[change.Source] = change
		case change.Change == follow.Known && isHushed:
			delete(hushed, change.Source)
		default:
			changes = append(changes, change)
		}
	}
	for _, left := range look.Origin.LeftOut {
		if change, isHushed := hushed[left.Source]; isHushed && !c.IsUntried(left.Source) {
			change.Cause, changes = left.Cause, append(changes, change)
			delete(hushed, left.Source)
		}
	}
	return changes
}

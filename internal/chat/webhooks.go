// Package chat posts the changes of a team's incidents to incoming webhooks of Slack or Mattermost. A webhook's URL is
// a secret, so the package's logs and errors never contain it. They name a webhook by its line in the webhooks' file.
package chat

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/workspace"
)

// Webhook is one line of the webhooks' file: a URL to post to, and the view whose incidents are posted there.
type Webhook struct {
	url string
	// location names the webhook's line and file. Messages use it in place of the secret URL.
	location string
	// view names the register whose incidents the webhook gets. It is "all" for those of every register.
	view string
}

// ReadWebhooks parses the webhooks' file at path. If the file does not exist, it returns no webhooks and no error.
func ReadWebhooks(path string) (webhooks []Webhook, _ error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	text, err := config.ReadPrivate("the webhooks' file", path)
	if err != nil {
		return nil, err
	}
	for n, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		words := config.WordsOfListLine(line)
		if len(words) == 0 {
			continue
		}
		hook := Webhook{url: strings.Trim(words[0], `"'<>`), location: fmt.Sprintf("line %d of %s", n+1, path), view: open.AllSources}
		if len(words) > 1 {
			hook.view = words[1]
		}
		// A second URL on the line is refused, since it would be taken for a register's name and printed.
		if !IsWebAddress(hook.url) || len(words) > 2 || strings.Contains(hook.view, "://") || !workspace.MayNameRegister(hook.view) {
			return nil, fault.Refused.Errorf("%s is not a URL that starts with https:// and, after it, at most a register's name; write each webhook on a line of its own", hook.location)
		}
		webhooks = append(webhooks, hook)
	}
	return webhooks, nil
}

// IsWebAddress reports whether a text is an http or https URL with a host.
func IsWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && (address.Scheme == "https" || address.Scheme == "http") && address.Host != ""
}

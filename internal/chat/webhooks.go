// Package chat tells incoming webhooks of Slack or Mattermost how a team's incidents change.
// A webhook's URL is a secret, so no message and no error of this package has one: they name its line in the file.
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

// Webhook is a line of the file.
type Webhook struct {
	url string
	// name says which line it is.
	name string
	// view is the register whose member's view it gets, or all.
	view string
}

// ReadWebhooks returns none if there is no such file.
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
		hook := Webhook{url: strings.Trim(words[0], `"'<>`), name: fmt.Sprintf("line %d of %s", n+1, path), view: open.AllSources}
		if len(words) > 1 {
			hook.view = words[1]
		}
		// A second URL in the place of a name would be printed as one.
		if !IsWebAddress(hook.url) || len(words) > 2 || strings.Contains(hook.view, "://") || !workspace.MayNameRegister(hook.view) {
			return nil, fault.Refused.Errorf("%s is not a URL that starts with https:// and, after it, at most a register's name; write each webhook on a line of its own", hook.name)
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

package helper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"lanes-index/internal/proc"
	"lanes-index/internal/register"
)

// PullRequest is a branch's latest pull request. The zero value means that it has none.
type PullRequest struct {
	Number   int64  `json:"number"`
	State    string `json:"state"`
	FromFork bool   `json:"isCrossRepository"`
}

// ErrRateLimit is wrapped by the error of a call that GitHub turned away. Further calls would only prolong that.
var ErrRateLimit = errors.New("GitHub's rate limit was reached")

// GitHubForbidden reports whether the user has asked that gh be left alone.
func GitHubForbidden() bool { return os.Getenv("LANES_NO_GITHUB") == "1" }

// HasGitHubCLI reports whether gh is installed.
func HasGitHubCLI() bool {
	_, err := exec.LookPath("gh")
	return err == nil
}

// FindPullRequest asks gh about one branch of owner/repo. A fork's branch of the same name is somebody else's.
// The host is spelled out, or GH_HOST would redirect the question.
func FindPullRequest(ctx context.Context, repo, branch string) (PullRequest, error) {
	const ghDeadline = 20 * time.Second
	// Either of the forcing variables would have gh colour its JSON.
	env := []string{"GH_PROMPT_DISABLED=1", "CLICOLOR_FORCE=", "GH_FORCE_TTY=", "NO_COLOR=1"}
	result, err := proc.Run(ctx, ghDeadline, env, "gh",
		"pr", "list", "--repo", "github.com/"+repo, "--head", branch, "--state", "all", "--json", "number,state,isCrossRepository", "--limit", "100")
	switch {
	case err != nil:
		return PullRequest{}, err
	case result.Exit != 0 && strings.Contains(strings.ToLower(result.Stderr), "rate limit"):
		return PullRequest{}, fmt.Errorf("%w (%w)", ErrRateLimit, result.Failure())
	case result.Exit != 0:
		return PullRequest{}, result.Failure()
	}
	var found []PullRequest
	if err := json.Unmarshal([]byte(result.Stdout), &found); err != nil {
		return PullRequest{}, err
	}
	var newest PullRequest
	for _, pr := range found {
		if pr.Number <= 0 || pr.State == "" {
			return PullRequest{}, errors.New("gh named no number or state")
		}
		if !pr.FromFork && pr.Number > newest.Number {
			newest = PullRequest{Number: pr.Number, State: register.Sanitize(pr.State)}
		}
	}
	return newest, nil
}

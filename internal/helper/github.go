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

// PullRequest is a branch's latest pull request. The zero value means that the branch has no pull request.
type PullRequest struct {
	Number   int64  `json:"number"`
	State    string `json:"state"`
	FromFork bool   `json:"isCrossRepository"`
}

// ErrRateLimit is wrapped by the error of a call that GitHub's rate limit refused. Further calls would only prolong the
// refusal.
var ErrRateLimit = errors.New("GitHub's rate limit was reached")

// GitHubForbidden reports whether the user has set LANES_NO_GITHUB=1 to forbid running gh.
func GitHubForbidden() bool { return os.Getenv("LANES_NO_GITHUB") == "1" }

// HasGitHubCLI reports whether gh is installed.
func HasGitHubCLI() bool {
	_, err := exec.LookPath("gh")
	return err == nil
}

// FindPullRequest asks gh for the newest pull request from a branch of owner/repo. It ignores a fork's branch of the
// same name, which is somebody else's. It gives gh the repository as github.com/owner/repo, since GH_HOST could
// otherwise send the question to another server.
func FindPullRequest(ctx context.Context, repo, branch string) (PullRequest, error) {
	const ghDeadline = 20 * time.Second
	// CLICOLOR_FORCE and GH_FORCE_TTY are cleared, since either would make gh colour its JSON.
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

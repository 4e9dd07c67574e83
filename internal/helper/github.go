package helper

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"

	"lanes-index/internal/proc"
	"lanes-index/internal/register"
)

// PullRequest is a branch's latest pull request. The zero value means that it has none.
type PullRequest struct {
	Number int64  `json:"number"`
	State  string `json:"state"`
}

// CanAskGitHub reports whether gh is installed and allowed.
func CanAskGitHub() bool {
	if os.Getenv("LANES_NO_GITHUB") == "1" {
		return false
	}
	_, err := exec.LookPath("gh")
	return err == nil
}

// FindPullRequest asks gh about one branch of owner/repo.
func FindPullRequest(ctx context.Context, repo, branch string) (PullRequest, error) {
	result, err := proc.Run(ctx, callDeadline, []string{"GH_PROMPT_DISABLED=1"}, "gh",
		"pr", "list", "--repo", repo, "--head", branch, "--state", "all", "--json", "number,state", "--limit", "1")
	if err != nil {
		return PullRequest{}, err
	}
	if result.Exit != 0 {
		return PullRequest{}, result.Failure()
	}
	var found []PullRequest
	if err := json.Unmarshal([]byte(result.Stdout), &found); err != nil || len(found) == 0 {
		return PullRequest{}, err
	}
	if found[0].Number <= 0 || found[0].State == "" {
		return PullRequest{}, errors.New("gh named no number or state")
	}
	return PullRequest{found[0].Number, register.Sanitize(found[0].State)}, nil
}

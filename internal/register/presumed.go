package register

import (
	"slices"
	"strings"

	"lanes-index/internal/lists"
)

// This file reads a landing or a freeze as a person would. Its subject is the first thing that it names,
// so a repository that is only in its reason is none; and a subject with another branch than the trunk is none either.

var (
	trunks = []string{"main", "master", "trunk"}
	// leadIns may stand before the subject, and sequels after one that has no branch.
	leadIns = []string{
		"pr", "on", "of", "in", "into", "onto", "to", "the", "repo", "repository", "branch", "no", "merge", "merges", "merging",
		"freeze", "freezes", "freezing", "frozen", "hold", "holds", "holding", "lock", "locking",
	}
	sequels = []string{"for", "until", "while", "during", "because", "frozen", "and", "+", "&"}
	// labels are followed by a value, which is no subject.
	labels = []string{"lane", "session", "window"}
	// branches are the plain words that are more likely a branch than the start of a reason.
	branches = []string{"release", "hotfix", "develop", "dev", "development", "staging", "stable", "production", "prod", "next", "beta", "canary", "qa", "lts", "maintenance"}
	// branchFolders make a branch look like owner/name.
	branchFolders = []string{"release", "releases", "hotfix", "feature", "feat", "fix", "origin", "refs"}
)

// word is one of a line's, folded and without its markup. The zero value is the end of the line.
type word struct {
	text string
	// opens and closes are the punctuation before and after it.
	opens, closes string
}

func nextWord(text string) (_ word, rest string) {
	const markup, punctuation = "`*_\"'“”", "()[]<>,;:.!"
	raw, rest, _ := strings.Cut(strings.TrimLeft(text, " \t"), " ")
	if raw != "" && isPlainEnd(raw[0]) && isPlainEnd(raw[len(raw)-1]) && !strings.Contains(raw, "'") && !strings.Contains(raw, "’") { // as most are
		return word{text: Fold(raw)}, rest
	}
	inner := strings.TrimLeft(raw, markup+punctuation)
	w := word{text: strings.TrimRight(inner, markup+punctuation), opens: strings.Trim(raw[:len(raw)-len(inner)], markup)}
	w.closes = strings.Trim(inner[len(w.text):], markup)
	w.text = strings.TrimSuffix(strings.TrimSuffix(Fold(w.text), "'s"), "’s")
	return w, rest
}

func isPlainEnd(c byte) bool { return isNameByte(c) && c != '.' && c != '_' }

func (w word) isDash() bool {
	return strings.TrimLeftFunc(w.text, func(r rune) bool { return r == '—' || r == '–' || r == '-' || r == '→' }) == ""
}

func (w word) listGoesOn() bool { return w.closes == "," || w.closes == ";" }

func isTrunk(branch string) bool {
	return slices.Contains(trunks, strings.TrimPrefix(branch, "origin/"))
}

// PresumedRepos lists the repositories on whose main a person would take a register line to be. They are folded, and some may be no repository's name.
func PresumedRepos(kind, text string) []string {
	if !IsAboutLanding(kind) {
		// Fields that nobody has foreseen may stand before the stamp, and the subject seldom does.
		prose := Entry{Kind: kind, UTC: firstStamp(text)}.Prose(text)
		for _, part := range []string{prose, strings.TrimPrefix(text, kind)} {
			if repos := subjects(part); len(repos) > 0 {
				return repos
			}
		}
		return beforeReason(prose)
	}
	if _, target, found := strings.Cut(text, " into "); found && !strings.Contains(afterNumber(text[:len(text)-len(target)]), dash) {
		if repos := subjects(target); len(repos) > 0 {
			return repos[:1]
		}
		if branch, _ := nextWord(target); !isTrunk(branch.text) {
			return nil
		}
	}
	head, _, _ := strings.Cut(afterNumber(text), dash)
	return lists.First(subjects(head), 1)
}

// beforeReason reads an owner/name that runs straight into plain words, as in "acme/mint cluster upgrade", if those name no branch.
func beforeReason(text string) []string {
	w, rest := nextWord(skipLeadIn(text))
	repo, branch := splitBranch(w.text)
	next, _ := nextWord(rest)
	isPlain := strings.Trim(next.text, "abcdefghijklmnopqrstuvwxyz") == "" && !slices.Contains(branches, next.text)
	mayNameBranch := slices.ContainsFunc(strings.Fields(rest), func(later string) bool {
		w, _ := nextWord(later)
		return isTrunk(w.text) || w.text == "branch"
	})
	if !strings.Contains(repo, "/") || branch != "" || !isPlain || mayNameBranch {
		return nil
	}
	return []string{repo}
}

// afterNumber is what follows a landing's "PR #", or is empty.
func afterNumber(text string) string {
	_, rest, _ := strings.Cut(text, "PR #")
	return rest
}

// subjects reads one repository with its branch, or a list of them.
func subjects(text string) (repos []string) {
	const most = 8
	text = skipLeadIn(text)
	for len(repos) < most {
		repo, rest, goesOn := subject(text)
		next, afterNext := nextWord(rest)
		// Further on in a list, only the end of its phrase tells a repository from the start of a reason.
		if repo == "" || len(repos) > 0 && (!goesOn && !endsPhrase(next) || !strings.Contains(text[:len(text)-len(rest)], "/") && !hasTrunk(text, rest)) {
			break
		}
		if commitWord(next.text) != "" {
			rest, goesOn = afterNext, next.listGoesOn()
			next, afterNext = nextWord(rest)
		}
		repos, text = append(repos, repo), rest
		if next.text == "and" || next.text == "+" || next.text == "&" {
			text = afterNext
		} else if !goesOn {
			break
		}
	}
	return repos
}

// hasTrunk reports whether the part of a text before its rest ends in a trunk's name.
func hasTrunk(text, rest string) bool {
	read := strings.Fields(text[:len(text)-len(rest)])
	last, _ := nextWord(read[len(read)-1])
	return isTrunk(last.text)
}

// skipLeadIn passes over who wrote the line and when, and the words that lead up to its subject.
func skipLeadIn(text string) string {
	for sawTrunk := false; text != ""; {
		w, rest := nextWord(text)
		switch {
		case slices.Contains(labels, w.text):
			_, rest = nextWord(rest)
			if workstation, _ := nextWord(rest); workstation.opens == "(" {
				_, rest, _ = strings.Cut(rest, ")")
			}
		case w.isDash() && sawTrunk: // the reason starts here
			return ""
		case isTrunk(w.text):
			sawTrunk = true
		case w.isDash() || slices.Contains(leadIns, w.text) || isNumberOrTime(w.text):
		default:
			return text
		}
		text = rest
	}
	return ""
}

func isNumberOrTime(text string) bool {
	return strings.Trim(text, "#0123456789-:.tz") == "" && strings.ContainsAny(text, "0123456789")
}

// subject reads a repository whose branch is the trunk, or is not given. It reports whether a comma or the like follows.
func subject(text string) (repo, rest string, comma bool) {
	w, rest := nextWord(text)
	repo, branch := splitBranch(w.text)
	next, afterNext := nextWord(rest)
	if branch == "" && next.text == "branch" {
		next, afterNext = nextWord(afterNext)
		branch = next.text
	}
	switch isSetOff := w.closes != "" || next.opens != ""; {
	case branch != "" && !isTrunk(branch):
		return "", text, false
	case isTrunk(next.text):
		return repo, afterNext, next.listGoesOn()
	case branch == "" && !strings.Contains(repo, "/") && !next.isDash(): // an ordinary word, as in "waiting for"
		return "", text, false
	case branch != "" || endsPhrase(next) || isSetOff && !strings.HasPrefix(next.text, "release") && !strings.HasPrefix(next.text, "hotfix"):
		return repo, rest, w.listGoesOn()
	}
	return "", text, false
}

func endsPhrase(next word) bool {
	return next.isDash() || slices.Contains(sequels, next.text) || commitWord(next.text) != ""
}

// splitBranch takes apart a name, a URL, and the likes of owner/name:branch. Its repository is empty if the word can be none.
func splitBranch(text string) (repo, branch string) {
	if _, path, found := strings.Cut(text, "github.com"); found {
		text = strings.TrimLeft(path, "/:")
	}
	repo = span(text, func(c byte) bool { return isNameByte(c) || c == '/' })
	if rest := text[len(repo):]; rest != "" {
		if rest[0] != ':' && rest[0] != '@' {
			return "", ""
		}
		branch = rest[1:]
	}
	parts := strings.SplitN(strings.TrimSuffix(repo, "/"), "/", 3)
	if last := len(parts) - 1; last == 2 || last == 1 && isTrunk(parts[1]) {
		parts, branch = parts[:last], strings.TrimPrefix(parts[last], "tree/")
	}
	if strings.HasPrefix(branch, "pull/") {
		branch = ""
	}
	if slices.Contains(branchFolders, parts[0]) {
		return "", ""
	}
	return strings.TrimSuffix(strings.Join(parts, "/"), ".git"), branch
}

package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/store"
)

// linePage shows one line of a register's file among its neighbours.
type linePage struct {
	ident.Line
	Lane  link
	Lines []register.Line
	// Gone means that the line which the page was showing has since been edited or removed.
	Gone bool
}

// ID returns an element id for a line. The id does not change when lines above it are removed.
func (linePage) ID(line register.Line) string { return lineFingerprint(line) }

// loadLine loads the page that shows one line of a register's file. The page's refresh URL has the line's fingerprint
// in the parameter "line", so that a refresh finds the line again if its number or file has changed.
func loadLine(ctx context.Context, v *visit) (p linePage, err error) {
	const contextLines = 8
	p.File = v.request.URL.Query().Get("file")
	p.Ordinal, err = strconv.ParseInt(v.parameter("n"), 10, 32)
	if err != nil {
		return p, fault.BadInput.Errorf("n must be the number of a line, as in /line?file=lanes/LANES.md&n=1")
	}
	p.Register, err = v.registerOfLine()
	if err != nil {
		return p, err
	}
	records := v.snapshot.Records(p.Register.Source)
	directories, err := v.view.Directories(ctx)
	if err != nil {
		return p, err
	}
	directory := directories.Of(p.Register)
	if fingerprint := v.parameter("line"); fingerprint != "" {
		file, ordinal, err := findLineByFingerprint(ctx, records, directory, p.Line, fingerprint)
		if p.Gone = file == ""; err != nil || p.Gone {
			return p, err
		}
		p.File, p.Ordinal = file, ordinal
	}
	p.Lines, err = linesAround(ctx, records, p.File, p.Ordinal, contextLines)
	if err != nil {
		return p, err
	}
	line := p.Lines[slices.IndexFunc(p.Lines, func(line register.Line) bool { return line.Ordinal == p.Ordinal })]
	v.refreshURL = v.links.lineURL(p.Line, "line", lineFingerprint(line))
	if strings.HasPrefix(p.File, register.LogDir) {
		lane := directories.Present(p.Register, register.LaneOfLog(p.File)).String()
		p.Lane = link{lane, v.links.Lane(lane)}
	}
	return p, nil
}

// registerOfLine returns the register of the requested line: the one that the parameter "in" names, or else the
// member's register, or else the view's only register.
func (v *visit) registerOfLine() (*ident.Register, error) {
	named, err := v.requestedRegister()
	if named = cmp.Or(named, v.view.Member); named != nil || err != nil {
		return named, err
	}
	if len(v.view.Registers) > 1 {
		return nil, fault.BadInput.Errorf("a line is one register's; add in=register:<repository>")
	}
	return v.view.Registers[0], nil
}

// linesAround returns a line of a file with the indexed lines up to contextLines before and after it, in order. It
// fails with NotFound if the index lacks the line itself.
func linesAround(ctx context.Context, records store.Records, path string, ordinal, contextLines int64) ([]register.Line, error) {
	lines, err := records.LinesBetween(ctx, register.Sanitize(path), ordinal-contextLines, ordinal+contextLines)
	if err == nil && !slices.ContainsFunc(lines, func(line register.Line) bool { return line.Ordinal == ordinal }) {
		err = fault.NotFound.Errorf("the index has no line %d of %s; archiving a row moves the lines after it, so search for its text", ordinal, path)
	}
	slices.SortFunc(lines, func(a, b register.Line) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	return lines, err
}

// lineFingerprint returns a hash of a line's text, which identifies the line even after it has moved. For a row of the
// lanes table it hashes only the lane's name, so that the fingerprint also survives an edit of the row.
func lineFingerprint(line register.Line) string {
	return fingerprintOf(cmp.Or(register.Fold(register.RowLane(line.Clean())), line.Raw))
}

func fingerprintOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// findLineByFingerprint returns the path and number of the line with a fingerprint, choosing the match nearest to
// oldPlace. It also finds a lane's row that has moved to the archive, and the row or log of a lane that has been
// renamed. The path is empty if no line matches.
func findLineByFingerprint(ctx context.Context, records store.Records, directory rules.Directory, oldPlace ident.Line, fingerprint string) (string, int64, error) {
	type search struct {
		path        string
		first, last int64
	}
	paths := []string{oldPlace.File}
	if oldPlace.File == register.RegisterPath {
		paths = append(paths, register.ArchivePath)
	} else if strings.HasPrefix(oldPlace.File, register.LogDir) {
		lane, _ := directory.Find(register.LaneOfLog(oldPlace.File))
		for _, log := range slices.Concat(lane.Logs, lane.FormerLogs) {
			paths = append(paths, register.PathsOfLog(log)...)
		}
	}
	searches := append([]search{{oldPlace.File, oldPlace.Ordinal, oldPlace.Ordinal}}, lists.Map(lists.WithoutRepeats(paths), func(path string) search { return search{path, 1, math.MaxInt32} })...)
	oldNames := directory.OldNames()
	hasFingerprint := func(line register.Line) bool {
		return lineFingerprint(line) == fingerprint || slices.ContainsFunc(oldNames[register.RowLane(line.Clean())], func(old string) bool { return fingerprintOf(old) == fingerprint })
	}
	distance := func(line register.Line) int64 {
		return max(line.Ordinal-oldPlace.Ordinal, oldPlace.Ordinal-line.Ordinal)
	}
	for _, s := range searches {
		lines, err := records.LinesBetween(ctx, register.Sanitize(s.path), s.first, s.last)
		if err != nil {
			return "", 0, err
		}
		if matches := lists.Where(lines, hasFingerprint); len(matches) > 0 {
			return s.path, slices.MinFunc(matches, func(a, b register.Line) int { return cmp.Compare(distance(a), distance(b)) }).Ordinal, nil
		}
	}
	return "", 0, nil
}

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

type linePage struct {
	ident.Line
	Lane  link
	Lines []register.Line
	// Gone means that the line which the page was showing is in no file any more.
	Gone bool
}

// ID stays with a line as others are removed above it.
func (linePage) ID(line register.Line) string { return lineMark(line) }

// loadLine follows a line that has moved, once the page has named it by more than its number.
func loadLine(ctx context.Context, v *visit) (p linePage, err error) {
	const reach = 8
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
	if mark := v.parameter("line"); mark != "" {
		file, ordinal, err := findLine(ctx, records, directory, p.Line, mark)
		if p.Gone = file == ""; err != nil || p.Gone {
			return p, err
		}
		p.File, p.Ordinal = file, ordinal
	}
	p.Lines, err = linesAround(ctx, records, p.File, p.Ordinal, reach)
	if err != nil {
		return p, err
	}
	line := p.Lines[slices.IndexFunc(p.Lines, func(line register.Line) bool { return line.Ordinal == p.Ordinal })]
	v.refresh = v.links.toLine(p.Line, "line", lineMark(line))
	if strings.HasPrefix(p.File, register.LogDir) {
		lane := directories.Present(p.Register, register.LaneOfLog(p.File)).String()
		p.Lane = link{lane, v.links.Lane(lane)}
	}
	return p, nil
}

// registerOfLine is the one that the parameter "in" names, or else the member, or else the only one.
func (v *visit) registerOfLine() (*ident.Register, error) {
	named, err := v.registerIn()
	if named = cmp.Or(named, v.view.Member); named != nil || err != nil {
		return named, err
	}
	if len(v.view.Registers) > 1 {
		return nil, fault.BadInput.Errorf("a line is one register's; add in=register:<repository>")
	}
	return v.view.Registers[0], nil
}

// linesAround has one line of a file among the kept lines that are near it, in order.
func linesAround(ctx context.Context, records store.Records, path string, ordinal, reach int64) ([]register.Line, error) {
	lines, err := records.LinesBetween(ctx, register.Sanitize(path), ordinal-reach, ordinal+reach)
	if err == nil && !slices.ContainsFunc(lines, func(line register.Line) bool { return line.Ordinal == ordinal }) {
		err = fault.NotFound.Errorf("the index has no line %d of %s; archiving a row moves the lines after it, so search for its text", ordinal, path)
	}
	slices.SortFunc(lines, func(a, b register.Line) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	return lines, err
}

// lineMark stays with a line when it moves, and with a row when it is edited too.
func lineMark(line register.Line) string {
	return markOf(cmp.Or(register.Fold(register.RowLane(line.Clean())), line.Raw))
}

func markOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// findLine finds the line with a mark that is nearest to where it was. A row may have gone to the archive, and a row or a log may have been renamed.
// The path is empty if it is nowhere.
func findLine(ctx context.Context, records store.Records, directory rules.Directory, was ident.Line, mark string) (string, int64, error) {
	type search struct {
		path        string
		first, last int64
	}
	paths := []string{was.File}
	if was.File == register.RegisterPath {
		paths = append(paths, register.ArchivePath)
	} else if strings.HasPrefix(was.File, register.LogDir) {
		lane, _ := directory.Find(register.LaneOfLog(was.File))
		for _, log := range slices.Concat(lane.Logs, lane.FormerLogs) {
			paths = append(paths, register.PathsOfLog(log)...)
		}
	}
	searches := append([]search{{was.File, was.Ordinal, was.Ordinal}}, lists.Map(lists.WithoutRepeats(paths), func(path string) search { return search{path, 1, math.MaxInt32} })...)
	oldNames := directory.OldNames()
	hasMark := func(line register.Line) bool {
		return lineMark(line) == mark || slices.ContainsFunc(oldNames[register.RowLane(line.Clean())], func(old string) bool { return markOf(old) == mark })
	}
	distance := func(line register.Line) int64 { return max(line.Ordinal-was.Ordinal, was.Ordinal-line.Ordinal) }
	for _, s := range searches {
		lines, err := records.LinesBetween(ctx, register.Sanitize(s.path), s.first, s.last)
		if err != nil {
			return "", 0, err
		}
		if same := lists.Where(lines, hasMark); len(same) > 0 {
			return s.path, slices.MinFunc(same, func(a, b register.Line) int { return cmp.Compare(distance(a), distance(b)) }).Ordinal, nil
		}
	}
	return "", 0, nil
}

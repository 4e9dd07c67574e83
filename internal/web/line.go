package web

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/reads"
	"lanes-index/internal/register"
)

type linePage struct {
	File    string
	Ordinal int64
	Lane    link
	Lines   []register.Line
	// Gone means that the line which the page was showing is in no file any more.
	Gone bool
}

// ID stays with a line as others are removed above it.
func (linePage) ID(line register.Line) string { return reads.LineIdentity(line) }

// loadLine follows a line that has moved, once the page has named it by more than its number.
func loadLine(ctx context.Context, v *visit) (p linePage, err error) {
	const reach = 8
	p.File = v.request.URL.Query().Get("file")
	p.Ordinal, err = strconv.ParseInt(v.parameter("n"), 10, 32)
	if err != nil {
		return p, fault.BadInput.Errorf("n must be the number of a line, as in /line?file=lanes/LANES.md&n=1")
	}
	shown := v.scope.One
	if shown == nil {
		return p, fault.BadInput.Errorf("a line is one register's; add source=register:<repository>")
	}
	if identity := v.parameter("line"); identity != "" {
		file, ordinal, err := shown.FindLine(ctx, p.File, p.Ordinal, identity)
		if p.Gone = file == ""; err != nil || p.Gone {
			return p, err
		}
		p.File, p.Ordinal = file, ordinal
	}
	p.Lines, err = shown.Around(ctx, p.File, p.Ordinal, reach)
	if err != nil {
		return p, err
	}
	line := p.Lines[slices.IndexFunc(p.Lines, func(line register.Line) bool { return line.Ordinal == p.Ordinal })]
	v.refresh = v.links.To("/line", "file", p.File, "n", fmt.Sprint(p.Ordinal), "line", reads.LineIdentity(line))
	if strings.HasPrefix(p.File, register.LogDir) {
		lane := register.LaneOfLog(p.File)
		p.Lane = link{lane, v.links.Lane(lane)}
	}
	return p, nil
}

package register

import (
	"cmp"
	"strings"
	"unicode"
)

// Row is a lane's line in the table of LANES.md or of the archive. A cell that the line lacks is nil.
type Row struct {
	Lane                                       string
	SessionIDs                                 []string
	Workstation, Started, Objects, HandoffPath *string
	// State is nil unless the row splits into exactly seven cells, because a state is never guessed.
	State *string
}

// RowLane returns the lane that a table row names, or the empty string if text is not a row.
func RowLane(text string) string {
	if !strings.HasPrefix(text, "|") {
		return ""
	}
	_, rest, _ := strings.Cut(text, "`")
	if lane, _, closed := strings.Cut(rest, "`"); closed {
		return lane
	}
	return ""
}

// ParseRow splits a table row into its cells. Call it only on a line in which RowLane found a lane.
func ParseRow(text string) Row {
	const handoffCell = 6
	pieces := strings.SplitN(text, "|", handoffCell+2)
	cell := func(n int) *string {
		if n >= len(pieces) {
			return nil
		}
		return new(trimBlanks(pieces[n]))
	}
	row := Row{
		Lane: RowLane(text), State: stateCell(text),
		Workstation: cell(3), Started: cell(4), Objects: cell(5), HandoffPath: cell(handoffCell),
	}
	if sessions := cell(2); sessions != nil {
		row.SessionIDs = uuidsIn(*sessions)
	}
	return row
}

// stateCell returns the seventh cell of a row, or nil unless the row has exactly seven cells.
func stateCell(text string) *string {
	const separators = 6
	body, closed := strings.CutSuffix(trimBlanks(text), "|")
	if !closed || strings.Count(body, " | ") != separators {
		return nil
	}
	return new(trimBlanks(strings.Split(body, " | ")[separators]))
}

func uuidsIn(text string) []string {
	var ids []string
	for len(text) >= len(uuidShape) {
		if startsWithShape(text, uuidShape) {
			ids, text = append(ids, Fold(text[:len(uuidShape)])), text[len(uuidShape):]
		} else {
			text = text[1:]
		}
	}
	return ids
}

// IsTableHeader reports whether a line has the seven cells of the lanes table. Call it only on a line that is not a
// lane's row.
func IsTableHeader(text string) bool { return strings.HasPrefix(text, "|") && stateCell(text) != nil }

// StateWord returns the word that opens a row's state cell, such as LIVE, and the stamp after that word. Both results
// are empty if the cell is free text.
func StateWord(state string) (word, stamp string) {
	head, rest, _ := strings.Cut(state, " · ")
	word = strings.Trim(trimBlanks(head), "*")
	switch word {
	case "LIVE", Paused, Landed, Ended, Retired, "HANDED OFF", "MIGRATED":
	default:
		if pr, ok := strings.CutPrefix(word, "LANDING #"); !ok || prefixWhile(pr, isDigit) != pr {
			return "", ""
		}
	}
	return word, leadingStamp(rest)
}

// WorkstationIn returns the workstation in a row's third cell, which reads "workstation / env / user". It returns the
// empty string if the cell names no workstation.
func WorkstationIn(cell string) string {
	if end := strings.IndexAny(cell, "/ \t"); end >= 0 {
		cell = cell[:end]
	}
	cell = strings.Trim(cell, "`*")
	if !strings.ContainsFunc(cell, unicode.IsLetter) && !strings.ContainsFunc(cell, unicode.IsDigit) || Fold(cell) == "unknown" {
		return ""
	}
	return cell
}

// WorkstationKey returns a workstation's name in lower case and without its domain, so that all its spellings compare
// equal. An IP address stays whole.
func WorkstationKey(name string) string {
	if host, _, _ := strings.Cut(name, "."); host != "" && !IsDigits(host) {
		name = host
	}
	return Fold(name)
}

// LaneOfLine returns the lane that a line belongs to. In a log, that is the log's lane. In another file, it is the lane
// whose table row the line is, or else the name after the first "lane " in the line.
func LaneOfLine(path, text string) string {
	if strings.HasPrefix(path, LogDir) {
		return LaneOfLog(path)
	}
	return cmp.Or(RowLane(text), MentionedLane(text))
}

// StampOfLine returns the first stamp in a line of LANES.md. It returns the empty string for a row, whose stamps do not
// say when the row was written.
func StampOfLine(text string) string {
	if RowLane(text) != "" {
		return ""
	}
	return EntryOfKind("", text).UTC
}

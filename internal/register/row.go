package register

import (
	"cmp"
	"strings"
	"unicode"
)

// Row is a lane's line in the table of LANES.md or the archive. A nil cell is missing.
type Row struct {
	Lane                                       string
	SessionIDs                                 []string
	Workstation, Started, Objects, HandoffPath *string
	// State is nil unless the row splits into exactly seven cells: it is never guessed.
	State *string
}

// RowLane returns the lane that a row names, or the empty string if text is no row.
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

// ParseRow splits a line for which RowLane found a lane.
func ParseRow(text string) Row {
	const handoffCell = 6
	pieces := strings.SplitN(text, "|", handoffCell+2)
	cell := func(n int) *string {
		if n >= len(pieces) {
			return nil
		}
		return new(trim(pieces[n]))
	}
	row := Row{
		Lane: RowLane(text), State: stateCell(text),
		Workstation: cell(3), Started: cell(4), Objects: cell(5), HandoffPath: cell(handoffCell),
	}
	if sessions := cell(2); sessions != nil {
		row.SessionIDs = uuids(*sessions)
	}
	return row
}

func stateCell(text string) *string {
	const separators = 6
	body, closed := strings.CutSuffix(trim(text), "|")
	if !closed || strings.Count(body, " | ") != separators {
		return nil
	}
	return new(trim(strings.Split(body, " | ")[separators]))
}

func uuids(text string) []string {
	var ids []string
	for len(text) >= len(uuidShape) {
		if hasShape(text, uuidShape) {
			ids, text = append(ids, Fold(text[:len(uuidShape)])), text[len(uuidShape):]
		} else {
			text = text[1:]
		}
	}
	return ids
}

// IsTableHeader reports whether a line that is no row has the seven cells of the register's table.
func IsTableHeader(text string) bool { return strings.HasPrefix(text, "|") && stateCell(text) != nil }

// StateWord returns the word that opens a row's state and the stamp after it.
// Both are empty for a state that is free text.
func StateWord(state string) (word, stamp string) {
	head, rest, _ := strings.Cut(state, " · ")
	word = strings.Trim(trim(head), "*")
	switch word {
	case "LIVE", Paused, Landed, Ended, Retired, "HANDED OFF", "MIGRATED":
	default:
		if pr, ok := strings.CutPrefix(word, "LANDING #"); !ok || span(pr, isDigit) != pr {
			return "", ""
		}
	}
	return word, leadingStamp(rest)
}

// WorkstationIn returns the workstation in a row's third cell, which reads "workstation / env / user". It is empty if the cell names none.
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

// WorkstationKey is equal for every spelling of a workstation: it has no case and no domain. An IP address stays whole.
func WorkstationKey(name string) string {
	if host, _, _ := strings.Cut(name, "."); host != "" && !IsDigits(host) {
		name = host
	}
	return Fold(name)
}

// LaneOfLine is the lane of a line's log or row, or else the one that a line of LANES.md names.
func LaneOfLine(path, text string) string {
	if strings.HasPrefix(path, LogDir) {
		return LaneOfLog(path)
	}
	return cmp.Or(RowLane(text), MentionedLane(text))
}

// StampOfLine is the stamp of any line of LANES.md but a row, whose stamps do not say when it was put there.
func StampOfLine(text string) string {
	if RowLane(text) != "" {
		return ""
	}
	return EntryOfKind("", text).UTC
}

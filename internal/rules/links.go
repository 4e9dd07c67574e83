package rules

import (
	"strconv"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// LinksBothWays reports whether a line with this verb links its object with each object in its payload in both
// directions, as an OPENED line links a pull request with its issue.
func LinksBothWays(verb string) bool { return verb == register.Opened || verb == register.Closed }

// ObjectsAmong returns the distinct objects that are named in a text. It ignores punctuation around a word.
func ObjectsAmong(words string, repos Aliases) (objects []Object) {
	if !mayBeObject(words) {
		return nil
	}
	seen := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		if !mayBeObject(word) {
			continue
		}
		object := ParseObject(strings.Trim(word, ",;.()"), repos)
		if object.WellFormed() && !seen[object.Key] {
			seen[object.Key] = true
			objects = append(objects, object)
		}
	}
	return objects
}

// mayBeObject reports whether text could name an object. It is stricter than ParseObject about a colon, so that a
// terminal's window such as kiln:1 is not taken for an object.
func mayBeObject(text string) bool {
	return strings.Contains(text, "#") || strings.Contains(text, ":openspec/changes/") || strings.Contains(text, "/issues/") || strings.Contains(text, "/pull")
}

// addLinks adds a link from a log line's own object, subject, to each object in its payload.
func (d *LogDeriver) addLinks(line *LogLine, subject Object, epoch *int64, out *record.Set) {
	for i, object := range ObjectsAmong(line.Payload, d.names.Repos) {
		eventID := record.LineID(line.Path, line.Line.Ordinal)
		out.Links = append(out.Links, record.Link{
			RecordID: eventID + ":" + strconv.Itoa(i+1), Lane: d.lane, Verb: line.Verb, Subject: line.Object, Object: register.Fold(object.Name),
			Repo: object.Repo, File: line.Path, Ordinal: line.Line.Ordinal, Epoch: epoch,
			SubjectKey: subject.Key, ObjectKey: object.Key, OtherRepo: record.Flag(object.Repo != subject.Repo), EventID: eventID,
		})
	}
}

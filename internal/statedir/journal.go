package statedir

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
)

// Entry is how the last attempts on one source went. An unreachable store could not hold it.
type Entry struct {
	LastAttempt string `json:"last_attempt"`
	LastSuccess string `json:"last_success,omitempty"`
	Outcome     string `json:"outcome,omitempty"`    // of the last success
	Warning     string `json:"warning,omitempty"`    // of the last success
	LastError   string `json:"last_error,omitempty"` // cleared by a success
}

// Journal maps a source to its entry.
type Journal map[string]Entry

func (d Dir) journalPath() string { return filepath.Join(string(d), "lanes-index.status.json") }

// Journal reads the status file. One that is missing, damaged or not ours is empty.
func (d Dir) Journal() Journal {
	var journal Journal
	text, _ := os.ReadFile(d.journalPath())
	if json.Unmarshal(text, &journal) != nil || journal == nil {
		return Journal{}
	}
	maps.DeleteFunc(journal, func(_ string, entry Entry) bool { return entry.LastAttempt == "" })
	return journal
}

// Save replaces the status file. The caller holds the lock.
func (d Dir) Save(journal Journal) error {
	text, err := json.MarshalIndent(journal, "", "  ")
	if err != nil {
		return err
	}
	return unusable(replaceFile(d.journalPath(), append(text, '\n')))
}

package record

// These structs repeat their tables' columns in order, so that the rows which
// sqlc generates for either dialect convert to them with no mapping code.

// SourceFile is one file of the register at the indexed commit.
type SourceFile struct {
	Source, RecordID string

	Kind            *string
	Lane            *string
	LsOrder         *int64
	BlobSHA         *string
	LineCount       *int64
	UnreadableCount *int64

	Digest        string
	Provenance    *string
	IndexedUTC    string
	SchemaVersion int64
}

func (r *SourceFile) envelope() envelope {
	return envelope{&r.Source, &r.RecordID, &r.Digest, &r.Provenance, &r.IndexedUTC, &r.SchemaVersion}
}

func (r *SourceFile) content(d *digester) {
	d.text(r.Kind, r.Lane, r.BlobSHA)
	d.number(r.LsOrder, r.LineCount, r.UnreadableCount)
}

// Lane is one row of the register or its archive, or a log that has no row.
type Lane struct {
	Source, RecordID string

	Lane        *string
	Aliases     *string
	Home        *string
	Workstation *string
	StartedUTC  *string
	HandoffPath *string
	StatePhrase *string
	ObjectsCell *string
	SessionIDs  *string
	LastSession *string
	Archived    *int64
	Owner       *string
	RowFile     *string
	RowOrdinal  *int64
	RowText     *string

	Digest        string
	Provenance    *string
	IndexedUTC    string
	SchemaVersion int64
}

func (r *Lane) envelope() envelope {
	return envelope{&r.Source, &r.RecordID, &r.Digest, &r.Provenance, &r.IndexedUTC, &r.SchemaVersion}
}

func (r *Lane) content(d *digester) {
	d.text(r.Lane, r.Aliases, r.Home, r.Workstation, r.StartedUTC, r.HandoffPath, r.StatePhrase,
		r.ObjectsCell, r.SessionIDs, r.LastSession, r.Owner, r.RowFile, r.RowText)
	d.number(r.Archived, r.RowOrdinal)
}

// LogLine is one line of a lane's log, readable or not.
type LogLine struct {
	Source, RecordID string

	Lane          *string
	File          *string
	Ordinal       *int64
	Verb          *string
	Session       *string
	Workstation   *string
	UTC           *string
	Object        *string
	Ref           *string
	Payload       *string
	PayloadFields *string
	FreeText      *string
	WrittenLane   *string
	Unreadable    *int64
	UnreadableWhy *string
	Raw           *string

	Digest        string
	Provenance    *string
	IndexedUTC    string
	SchemaVersion int64
}

func (r *LogLine) envelope() envelope {
	return envelope{&r.Source, &r.RecordID, &r.Digest, &r.Provenance, &r.IndexedUTC, &r.SchemaVersion}
}

func (r *LogLine) content(d *digester) {
	d.text(r.Lane, r.File, r.Verb, r.Session, r.Workstation, r.UTC, r.Object, r.Ref, r.Payload,
		r.PayloadFields, r.FreeText, r.WrittenLane, r.UnreadableWhy, r.Raw)
	d.number(r.Ordinal, r.Unreadable)
}

// RegisterLine is a landing or freeze line of LANES.md.
type RegisterLine struct {
	Source, RecordID string

	Kind    *string
	Lane    *string
	Repo    *string
	PR      *string
	Tip     *string
	UTC     *string
	Session *string
	Ordinal *int64
	Raw     *string

	Digest        string
	Provenance    *string
	IndexedUTC    string
	SchemaVersion int64
}

func (r *RegisterLine) envelope() envelope {
	return envelope{&r.Source, &r.RecordID, &r.Digest, &r.Provenance, &r.IndexedUTC, &r.SchemaVersion}
}

func (r *RegisterLine) content(d *digester) {
	d.text(r.Kind, r.Lane, r.Repo, r.PR, r.Tip, r.UTC, r.Session, r.Raw)
	d.number(r.Ordinal)
}

// LaneAlias is one line of aliases.tsv.
type LaneAlias struct {
	Source, RecordID string

	OldName *string
	NewName *string
	UTC     *string
	Ordinal *int64
	Raw     *string

	Digest        string
	Provenance    *string
	IndexedUTC    string
	SchemaVersion int64
}

func (r *LaneAlias) envelope() envelope {
	return envelope{&r.Source, &r.RecordID, &r.Digest, &r.Provenance, &r.IndexedUTC, &r.SchemaVersion}
}

func (r *LaneAlias) content(d *digester) {
	d.text(r.OldName, r.NewName, r.UTC, r.Raw)
	d.number(r.Ordinal)
}

// TranscriptPointer is a session named by a lane's row or by a PAUSED line.
type TranscriptPointer struct {
	Source, RecordID string

	Lane          *string
	Kind          *string
	TranscriptID  *string
	Agent         *string
	Position      *int64
	Workstation   *string
	Estate        *string
	ProfileFamily *string
	ResolvedStore *string
	ProjectKey    *string
	ParentUUID    *string
	SizeBytes     *int64
	SHA256        *string
	SealedUTC     *string

	Digest        string
	Provenance    *string
	IndexedUTC    string
	SchemaVersion int64
}

func (r *TranscriptPointer) envelope() envelope {
	return envelope{&r.Source, &r.RecordID, &r.Digest, &r.Provenance, &r.IndexedUTC, &r.SchemaVersion}
}

func (r *TranscriptPointer) content(d *digester) {
	d.text(r.Lane, r.Kind, r.TranscriptID, r.Agent, r.Workstation, r.Estate, r.ProfileFamily,
		r.ResolvedStore, r.ProjectKey, r.ParentUUID, r.SHA256, r.SealedUTC)
	d.number(r.Position, r.SizeBytes)
}

// Worktree is one tree of a workstation's inventory, or the marker of an unread lane.
type Worktree struct {
	Source, RecordID string

	Workstation   *string
	Lane          *string
	Owner         *string
	Path          *string
	Branch        *string
	Base          *string
	Lifecycle     *string
	Generation    *int64
	Operation     *string
	WriterLive    *int64
	LastSeenUTC   *string
	LastCommit    *string
	DirtyCount    *int64
	UnpushedCount *int64
	PRNumber      *int64
	PRState       *string

	Digest        string
	Provenance    *string
	IndexedUTC    string
	SchemaVersion int64
}

func (r *Worktree) envelope() envelope {
	// Provenance is the inventory line's last field here, so it is content.
	return envelope{&r.Source, &r.RecordID, &r.Digest, nil, &r.IndexedUTC, &r.SchemaVersion}
}

func (r *Worktree) content(d *digester) {
	d.text(r.Workstation, r.Lane, r.Owner, r.Path, r.Branch, r.Base, r.Lifecycle, r.Operation,
		r.LastSeenUTC, r.LastCommit, r.PRState, r.Provenance)
	d.number(r.Generation, r.WriterLive, r.DirtyCount, r.UnpushedCount, r.PRNumber)
}

// RegisterNote is a line of LANES.md that is neither a row nor a register line.
type RegisterNote struct {
	Source, RecordID string

	Ordinal *int64
	Raw     *string

	Digest        string
	Provenance    *string
	IndexedUTC    string
	SchemaVersion int64
}

func (r *RegisterNote) envelope() envelope {
	return envelope{&r.Source, &r.RecordID, &r.Digest, &r.Provenance, &r.IndexedUTC, &r.SchemaVersion}
}

func (r *RegisterNote) content(d *digester) {
	d.text(r.Raw)
	d.number(r.Ordinal)
}

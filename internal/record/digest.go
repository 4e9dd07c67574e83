package record

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// envelope points at the columns that every record table has.
type envelope struct {
	source, id, digest *string
	provenance         **string
	indexedUTC         *string
	schemaVersion      *int64
}

// Row is a pointer to one of the record structs.
type Row[R any] interface {
	*R
	envelope() envelope
	content(d *digester)
}

// IDOf returns the record id of any row.
func IDOf[R any, P Row[R]](row P) string { return *row.envelope().id }

// digester hashes a row's own columns. Each is written with its length, and NULL
// with none, so that no two rows share an encoding.
type digester struct{ buf []byte }

func (d *digester) text(columns ...*string) {
	for _, column := range columns {
		if column == nil {
			d.buf = append(d.buf, 0)
			continue
		}
		d.buf = append(binary.AppendUvarint(d.buf, uint64(len(*column))+1), *column...)
	}
}

func (d *digester) number(columns ...*int64) {
	for _, column := range columns {
		if column == nil {
			d.buf = append(d.buf, 0)
			continue
		}
		d.buf = binary.AppendVarint(append(d.buf, 1), *column)
	}
}

// sum keeps 128 bits: ample against accident, and half the bytes in every row.
func (d *digester) sum() string {
	sum := sha256.Sum256(d.buf)
	d.buf = d.buf[:0]
	return hex.EncodeToString(sum[:16])
}

// Fingerprint hashes the ids and content of an inventory's rows, in the order given.
func Fingerprint(trees []Worktree) string {
	var d digester
	for i := range trees {
		d.text(&trees[i].RecordID)
		trees[i].content(&d)
	}
	sum := sha256.Sum256(d.buf)
	return hex.EncodeToString(sum[:])
}

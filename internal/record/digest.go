package record

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// envelope points at a row's bookkeeping columns, which say what source the row belongs to and when it was written. For
// the tables that docs/schema.md lists under "Answers", such as events, only source and id are set.
type envelope struct {
	source, id, digest *string
	provenance         **string
	indexedUTC         *string
	schemaVersion      *int64
}

// Row constrains a type parameter to be a pointer to one of the generated row structs.
type Row[R any] interface {
	*R
	envelope() envelope
	content(d *digester)
}

// digester hashes a row's content columns. It writes each value with its length, and NULL with no length, so that no
// two different rows share an encoding.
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

// digest is 128 bits of the hash of a row's content. That is ample against accidental collisions, and takes half the
// space of a full hash. The zero value matches no row.
type digest [16]byte

// sum returns the digest of the columns written so far, and resets the digester for the next row.
func (d *digester) sum() digest {
	sum := sha256.Sum256(d.buf)
	d.buf = d.buf[:0]
	return digest(sum[:])
}

func (d digest) String() string { return hex.EncodeToString(d[:]) }

// parseDigest decodes a digest column. It returns the zero digest if the text is malformed.
func parseDigest(text string) digest {
	var d digest
	if len(text) != hex.EncodedLen(len(d)) {
		return digest{}
	}
	if _, err := hex.Decode(d[:], []byte(text)); err != nil {
		return digest{}
	}
	return d
}

// InventoryFingerprint hashes the ids and content of an inventory's rows, in the order given.
func InventoryFingerprint(trees []Worktree) string {
	var d digester
	for i := range trees {
		d.text(&trees[i].RecordID)
		trees[i].content(&d)
	}
	sum := sha256.Sum256(d.buf)
	return hex.EncodeToString(sum[:])
}

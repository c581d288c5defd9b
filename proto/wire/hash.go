package wire

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"

	"github.com/armsrace/armsrace/internal/scratch"
)

// ActionsHash is SHA-256 of a session's actions, step after step, as little-endian uint32.
type ActionsHash struct {
	digest hash.Hash
	bytes  []byte
}

// NewActionsHash returns the hash of no actions.
func NewActionsHash() *ActionsHash { return &ActionsHash{digest: sha256.New()} }

// Add takes in one step.
func (h *ActionsHash) Add(actions []uint32) {
	h.bytes = scratch.Resized(h.bytes, 4*len(actions))
	for i, action := range actions {
		binary.LittleEndian.PutUint32(h.bytes[4*i:], action)
	}
	h.digest.Write(h.bytes)
}

// String returns the hash in hex.
func (h *ActionsHash) String() string { return hex.EncodeToString(h.digest.Sum(nil)) }

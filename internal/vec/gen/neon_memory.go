package main

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

// scaled is the index of an address, times its scale.
func scaled(m operand.Mem) string {
	if m.Scale == 1 {
		return word(m.Index)
	}
	return fmt.Sprintf("%s<<%d", word(m.Index), bits.TrailingZeros8(m.Scale))
}

// base returns a register that holds the address but for its displacement.
func (t *translator) base(m operand.Mem) string {
	if m.Index == nil {
		return word(m.Base)
	}
	m.Disp = 0
	i := slices.Index(t.addresses[:], m)
	if i < 0 {
		i, t.oldest = t.oldest, (t.oldest+1)%len(t.addresses)
		t.addresses[i] = m
		t.emit("ADD %s, %s, %s", scaled(m), word(m.Base), addressRegisters[i])
	}
	return addressRegisters[i]
}

// exact returns a register that holds the whole address.
func (t *translator) exact(m operand.Mem) string {
	if m.Disp == 0 {
		return t.base(m)
	}
	t.emit("ADD $%d, %s, %s", m.Disp, t.base(m), spareAddress)
	return spareAddress
}

// address is the operand with which to load or store some bytes.
func (t *translator) address(m operand.Mem, bytes int) string {
	switch {
	case m.Symbol.Name != "":
		return m.Asm()
	case m.Index != nil && m.Disp == 0 && int(m.Scale) == bytes:
		return fmt.Sprintf("(%s)(%s)", word(m.Base), scaled(m))
	}
	return fmt.Sprintf("%d(%s)", m.Disp, t.base(m))
}

// transfer is a load or store of the first bytes of a vector register.
type transfer struct {
	store                   bool
	register, bytes, offset int
	base                    string
}

var sizeLetters = map[int]string{4: "S", 8: "D", 16: "Q"}

// move emits a transfer. It makes one instruction of two that reach neighbouring places.
func (t *translator) move(store bool, register, bytes int, m operand.Mem) {
	if m.Symbol.Name != "" || m.Disp == 0 && int(m.Scale) == bytes {
		t.emitMove("FMOV"+sizeLetters[bytes], store, t.address(m, bytes), fmt.Sprint("F", register))
		return
	}
	this := transfer{store, register, bytes, m.Disp, t.base(m)}
	if first := t.last; first.register != register && this == (transfer{first.store, register, first.bytes, first.offset + bytes, first.base}) {
		t.lines = t.lines[:len(t.lines)-1]
		opcode := map[bool]string{false: "FLDP", true: "FSTP"}[store] + sizeLetters[bytes]
		t.emitMove(opcode, store, fmt.Sprintf("%d(%s)", first.offset, first.base), fmt.Sprintf("(F%d, F%d)", first.register, register))
		return
	}
	t.emitMove("FMOV"+sizeLetters[bytes], store, fmt.Sprintf("%d(%s)", this.offset, this.base), fmt.Sprint("F", register))
	t.last = this
}

func (t *translator) emitMove(opcode string, store bool, address, registers string) {
	if store {
		t.emit("%s %s, %s", opcode, registers, address)
	} else {
		t.emit("%s %s, %s", opcode, address, registers)
	}
}

// broadcast fills a register with the 4 or 8 bytes at an address.
func (t *translator) broadcast(m operand.Mem, bytes, register int) {
	lanes := map[int]string{4: "S4", 8: "D2"}[bytes]
	switch {
	case m.Symbol.Static:
		constant := contents[m.Symbol.Name][0]
		if !slices.Contains(t.constants, constant) {
			t.constants = append(t.constants, constant, constant)
		}
		t.emit("FMOVQ %d(%s), F%d", 8*slices.Index(t.constants, constant), constantsBase, register)
	case m.Symbol.Name != "":
		t.move(false, register, bytes, m)
		t.emit("VDUP V%[1]d.%[2]c[0], V%[1]d.%[3]s", register, lanes[0], lanes)
	default:
		t.emit("VLD1R (%s), [V%d.%s]", t.exact(m), register, lanes)
	}
}

// loadBytes loads a lane of some size, and doubles the width of its bytes so many times.
func (t *translator) loadBytes(m operand.Mem, size string, register, doublings int) {
	t.emit("VLD1 (%s), V%d.%s[0]", t.exact(m), register, size)
	for _, sizes := range [][2]string{{"B8", "H8"}, {"H4", "S4"}, {"S2", "D2"}}[:doublings] {
		t.emit("VUXTL V%[1]d.%[2]s, V%[1]d.%[3]s", register, sizes[0], sizes[1])
	}
}

package main

import (
	"strings"

	"github.com/mmcloughlin/avo/operand"
)

// alike are the instructions that differ only in name.
var alike = map[string]string{
	"ADDQ": "ADD", "SUBQ": "SUBS", "IMULQ": "MUL", "SHLQ": "LSL", "SHRQ": "LSR", "SARQ": "ASR", "ORL": "ORRW", "TESTL": "TSTW",
	"JMP": "JMP", "JE": "BEQ", "JNZ": "BNE", "JA": "BHI", "JAE": "BHS", "JB": "BLO", "RET": "RET",
}

// integer translates an instruction on integer registers, and reports whether it was one. Only
// CMPQ, SUBQ and TESTL set the flags.
func (t *translator) integer(opcode string, ops []operand.Op) bool {
	if name, is := alike[opcode]; is {
		var words []string
		for _, op := range ops {
			words = append(words, word(op))
		}
		t.emit("%s", strings.TrimSpace(name+" "+strings.Join(words, ", ")))
		return true
	}
	switch opcode {
	case "MOVQ":
		t.moveWord("MOVD", 8, ops[0], ops[1])
	case "MOVL", "MOVLQZX":
		t.moveWord("MOVWU", 4, ops[0], ops[1])
	case "MOVBQZX":
		t.moveWord("MOVBU", 1, ops[0], ops[1])
	case "MOVB":
		t.moveWord("MOVB", 1, ops[0], ops[1])
	case "XORQ", "XORL": // They only ever clear a register.
		t.emit("MOVD ZR, %s", word(ops[1]))
	case "CMPQ":
		t.emit("CMP %s, %s", word(ops[1]), word(ops[0]))
	case "SETNE":
		t.emit("CSET NE, %s", word(ops[0]))
	case "MADD":
		t.emit("MADD %s, %s, %s, %s", word(ops[0]), word(ops[1]), word(ops[2]), word(ops[3]))
	case "LEAQ":
		t.sum(ops[0].(operand.Mem), word(ops[1]))
	default:
		return false
	}
	return true
}

func (t *translator) moveWord(opcode string, bytes int, from, to operand.Op) {
	name := func(op operand.Op) string {
		if m, inMemory := op.(operand.Mem); inMemory {
			return t.address(m, bytes)
		}
		return word(op)
	}
	t.emit("%s %s, %s", opcode, name(from), name(to))
}

// sum puts an address in a register.
func (t *translator) sum(m operand.Mem, to string) {
	if m.Symbol.Name != "" {
		t.emit("MOVD $%s, %s", m.Asm(), to)
		return
	}
	from := word(m.Base)
	if m.Index != nil {
		t.emit("ADD %s, %s, %s", scaled(m), from, to)
		from = to
	}
	if m.Disp != 0 || from != to {
		t.emit("ADD $%d, %s, %s", m.Disp, from, to)
	}
}

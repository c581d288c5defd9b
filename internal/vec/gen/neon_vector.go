package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/operand"
)

// named are the instructions that Go's assembler knows. Each takes the numbers of its operands.
var named = map[string]string{
	"VANDPD":      "VAND V%d.B16, V%d.B16, V%d.B16",
	"VORPD":       "VORR V%d.B16, V%d.B16, V%d.B16",
	"VXORPD":      "VEOR V%d.B16, V%d.B16, V%d.B16",
	"VPADDQ":      "VADD V%d.D2, V%d.D2, V%d.D2",
	"VPSUBQ":      "VSUB V%d.D2, V%d.D2, V%d.D2",
	"VPADDD":      "VADD V%d.S4, V%d.S4, V%d.S4",
	"VPSUBD":      "VSUB V%d.S4, V%d.S4, V%d.S4",
	"VPMINUD":     "VUMIN V%d.S4, V%d.S4, V%d.S4",
	"VPMAXUD":     "VUMAX V%d.S4, V%d.S4, V%d.S4",
	"VUNPCKLPD":   "VZIP1 V%d.D2, V%d.D2, V%d.D2",
	"VUNPCKHPD":   "VZIP2 V%d.D2, V%d.D2, V%d.D2",
	"VPUNPCKLDQ":  "VZIP1 V%d.S4, V%d.S4, V%d.S4",
	"VFMADD231PD": "VFMLA V%d.D2, V%d.D2, V%d.D2",
	"VPSLLQ":      "VSHL $%d, V%d.D2, V%d.D2",
	"VPSRLQ":      "VUSHR $%d, V%d.D2, V%d.D2",
	"VPMOVZXDQ":   "VUXTL V%d.S2, V%d.D2",
	"VPMOVQD":     "VUZP1 V%[1]d.S4, V%[1]d.S4, V%[2]d.S4",
	"VBLENDVPD":   "VBIT V%[1]d.B16, V%[2]d.B16, V%[4]d.B16", // Kernels blend only in place.
	"VPEXTRQ":     "VMOV V%[2]d.D[%[1]d], R%[3]d",
	"VPINSRD":     "VMOV R%[2]d, V%[4]d.S[%[1]d]",
	"VMOVD":       "FMOVS R%d, F%d",
	"AESE":        "AESE V%[1]d.B16, V%[3]d.B16",
	"AESMC":       "AESMC V%d.B16, V%d.B16",
}

// encodings are the instructions that Go's assembler lacks, with all registers 0.
var encodings = map[string]uint32{
	"fadd": 0x4e60d400, "fsub": 0x4ee0d400, "fmul": 0x6e60dc00, "fdiv": 0x6e60fc00,
	"mul":   0x4ea09c00,
	"fcmeq": 0x4e60e400, "fcmge": 0x6e60e400, "fcmgt": 0x6ee0e400,
	"fsqrt": 0x6ee1f800, "frintm": 0x4e619800, "ucvtf": 0x6e61d800, "cmeq": 0x4ee09800,
}

var arithmetic = map[string]string{
	"VADDPD": "fadd", "VSUBPD": "fsub", "VMULPD": "fmul", "VDIVPD": "fdiv", "VPMULLD": "mul",
}

// encode emits one of encodings. Its registers are in Arm's order, with the destination first.
func (t *translator) encode(name string, registers ...int) {
	code, names := encodings[name], make([]string, len(registers))
	lanes := []string{"4s", "2d"}[code>>22&1]
	for i, register := range registers {
		code |= uint32(register) << []int{0, 5, 16}[i]
		names[i] = fmt.Sprintf("v%d.%s", register, lanes)
	}
	t.emit("WORD $0x%08x // %s %s", code, name, strings.Join(names, ", "))
}

// vector translates an instruction on vector registers, and reports whether it was one.
func (t *translator) vector(opcode string, ops []operand.Op) bool {
	if t.transfer(opcode, ops) {
		return true
	}
	n, arguments := make([]int, len(ops)), make([]any, len(ops))
	for i, op := range ops {
		switch op := op.(type) {
		case operand.U8:
			n[i] = int(op)
		case operand.Mem:
			n[i] = spareVector
			t.move(false, spareVector, 16, op)
		default:
			n[i] = number(op)
		}
		arguments[i] = n[i]
	}
	switch {
	case named[opcode] != "":
		t.emit(named[opcode], arguments...)
	case arithmetic[opcode] != "":
		t.encode(arithmetic[opcode], n[2], n[1], n[0])
	default:
		return t.composite(opcode, n)
	}
	return true
}

// transfer translates a load or a store, and reports whether it was one.
func (t *translator) transfer(opcode string, ops []operand.Op) bool {
	from, loads := ops[0].(operand.Mem)
	last := ops[len(ops)-1]
	switch bytes := map[string]int{"VMOVSS": 4, "VMOVSD": 8, "VMOVUPD": 16}[opcode]; {
	case bytes > 0 && loads:
		t.move(false, number(last), bytes, from)
	case bytes > 0:
		t.move(true, number(ops[0]), bytes, last.(operand.Mem))
	case opcode == "VMOVHPD" && loads:
		t.emit("VLD1 (%s), V%d.D[1]", t.exact(from), number(last))
	case opcode == "VMOVHPD":
		t.emit("VST1 V%d.D[1], (%s)", number(ops[0]), t.exact(last.(operand.Mem)))
	case opcode == "VPMOVZXBD":
		t.loadBytes(from, "S", number(last), 2)
	case opcode == "VPMOVZXBQ":
		t.loadBytes(from, "H", number(last), 3)
	case opcode == "VPBROADCASTQ":
		t.broadcast(from, 8, number(last))
	case opcode == "VPBROADCASTD" || opcode == "VBROADCASTSS":
		t.broadcast(from, 4, number(last))
	default:
		return false
	}
	return true
}

// composite translates an instruction that has no single counterpart.
func (t *translator) composite(opcode string, n []int) bool {
	switch opcode {
	case "VMOVAPD":
		t.copy(n[0], n[1])
	case "VSQRTPD":
		t.encode("fsqrt", n[1], n[0])
	case "VROUNDPD": // Kernels only round down.
		t.encode("frintm", n[2], n[1])
	case "VCVTDQ2PD":
		t.emit(named["VPMOVZXDQ"], n[0], n[1])
		t.encode("ucvtf", n[1], n[1])
	case "VMAXPD": // NEON's own maximum and minimum treat NaN and −0 otherwise.
		t.encode("fcmgt", spareVector, n[1], n[0])
		t.pick(n[1], n[0], n[2])
	case "VMINPD":
		t.encode("fcmgt", spareVector, n[0], n[1])
		t.pick(n[1], n[0], n[2])
	case "VCMPPD":
		t.compare(n[0], n[2], n[1], n[3])
	case "VMOVMSKPD": // Kernels only ask whether any lane is set.
		t.emit(named["VPMOVQD"], n[0], spareVector)
		t.emit("FMOVD F%d, %s", spareVector, spareWord)
		t.emit("ORR %[1]s>>32, %[1]s, R%[2]d", spareWord, n[1])
	case "VTESTPD":
		t.emit(named["VPMOVQD"], n[0], spareVector)
		t.emit("FMOVD F%d, %s", spareVector, spareWord)
		t.emit("CMP ZR, %s", spareWord)
	default:
		return false
	}
	return true
}

func (t *translator) copy(from, to int) {
	if from != to {
		t.emit("VMOV V%d.B16, V%d.B16", from, to)
	}
}

// pick takes yes where the spare vector is set, and no elsewhere.
func (t *translator) pick(yes, no, to int) {
	if to == yes {
		t.emit("VBIF V%d.B16, V%d.B16, V%d.B16", spareVector, no, to)
		return
	}
	t.copy(no, to)
	t.emit("VBIT V%d.B16, V%d.B16, V%d.B16", spareVector, yes, to)
}

func (t *translator) compare(predicate, x, y, to int) {
	switch predicate {
	case equal:
		t.encode("fcmeq", to, x, y)
	case below:
		t.encode("fcmgt", to, y, x)
	case atLeast:
		t.encode("fcmge", to, x, y)
	case notAtMost:
		t.encode("fcmge", to, y, x)
		t.encode("cmeq", to, to)
	}
}

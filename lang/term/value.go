// Package term holds the values that forwhy computes with, and unification.
//
// A value is one 32-bit word: three bits of kind and 29 of payload. Small
// integers, dates and variables sit in the word itself. Names, other numbers
// and compound terms are interned in a Table, compounds by hash-consing, so two
// terms are equal exactly when their words are. A row of a relation is then a
// few words with no pointers, and comparing or hashing a list of any length
// takes one instruction.
//
// Variables are numbered from zero within a rule or a stored term. Bindings
// gives them meaning by structure sharing: a term is read together with the
// frame that holds its variables, so using a rule copies nothing.
package term

// A Value is a name, number, date, variable or compound term. The zero Value is None.
type Value uint32

// None is no value at all.
const None Value = 0

// Names that every Table starts with.
const (
	Nil  Value = iota + 1 // the empty list
	Cons                  // the functor of a list cell
	Yes
	No
	Sole // stands for "the only instance" in a fact that names none
)

// The spellings of Nil, Cons and Sole hold a byte that no text can, so no user's name equals them.
var firstNames = [...]string{None: "\xff", Nil: "\xff[]", Cons: "\xff|", Yes: "yes", No: "no", Sole: "\xffsole"}

const (
	payloadBits = 29
	payloadMask = 1<<payloadBits - 1
)

// The tags. Those of ground terms come first.
const (
	tagName Value = iota << payloadBits
	tagSmall
	tagBoxed
	tagDate
	tagCompound
	tagVariable
	tagOpen // a compound that holds a variable
)

func (v Value) tag() Value { return v &^ payloadMask }
func (v Value) index() int { return int(v & payloadMask) }

// signed reads the payload as a two's complement number.
func (v Value) signed() int64 { return int64(int32(v<<(32-payloadBits)) >> (32 - payloadBits)) }

// IsName reports whether v is a name. The empty list counts as one.
func (v Value) IsName() bool { return v.tag() == tagName }

// IsNumber reports whether v is a number.
func (v Value) IsNumber() bool { return v.tag() == tagSmall || v.tag() == tagBoxed }

// IsDate reports whether v is a date.
func (v Value) IsDate() bool { return v.tag() == tagDate }

// IsVariable reports whether v is a variable.
func (v Value) IsVariable() bool { return v.tag() == tagVariable }

// IsCompound reports whether v has arguments.
func (v Value) IsCompound() bool { return v.tag() == tagCompound || v.tag() == tagOpen }

// IsGround reports whether v holds no variable.
func (v Value) IsGround() bool { return v < tagVariable }

// Variable returns the variable with the given number.
func Variable(slot int) Value { return tagVariable | Value(slot) }

// Slot is the number of a variable.
func (v Value) Slot() int { return v.index() }

// Small returns v as an integer if it is one that fits in the word.
func (v Value) Small() (int64, bool) { return v.signed(), v.tag() == tagSmall }

// SmallInt returns n as a value if it fits in the word.
func SmallInt(n int64) (Value, bool) {
	return tagSmall | Value(n)&payloadMask, uint64(n+1<<(payloadBits-1)) <= payloadMask
}

// SmallSum returns a + sign*b + constant, if a, b and the result are all integers that fit in the word.
func SmallSum(a, b Value, sign, constant int64) (Value, bool) {
	v, fits := SmallInt(a.signed() + sign*b.signed() + constant)
	return v, fits && (a^tagSmall)|(b^tagSmall) <= payloadMask
}

// Hash mixes words into 32 bits whose high end is well spread.
func Hash(seed Value, words []Value) uint32 {
	h := uint64(seed)
	for _, w := range words {
		h = (h<<29 ^ h>>35 ^ uint64(w)) * 0x9E3779B97F4A7C15
	}
	return uint32(h >> 32)
}

package term

import (
	"hash/maphash"
	"maps"
	"slices"
	"unsafe"
)

// A Table interns names, numbers and compound terms. It only grows.
//
// A Table is not safe for concurrent writes. A loaded knowledge base stops
// writing to its own, and each session interns into an Overlay of it.
type Table struct {
	under *Table // nil, or the table beneath this overlay, which has none itself

	firstName int    // how many names the table beneath holds
	text      []byte // the names' spellings, end to end
	ends      []int
	names     directory
	expected  []entry // the scratch of Expect

	firstNumber int
	numbers     []Number
	boxed       map[Number]Value

	// A compound is its functor, its arity, its arguments and, if it is open, its number of variables.
	firstCell int
	cells     []Value
	compounds directory
}

var nameSeed = maphash.MakeSeed()

// NewTable returns a table that holds only the predefined names.
func NewTable() *Table {
	t := &Table{}
	for _, name := range firstNames {
		t.addName(name, hashName(name))
	}
	return t
}

// Overlay returns a table in which all of t's values keep their meaning.
// t must not be written to afterwards.
func (t *Table) Overlay() *Table {
	if t.under != nil {
		t = t.Clone()
	}
	return &Table{under: t, firstName: len(t.ends), firstNumber: len(t.numbers), firstCell: len(t.cells)}
}

// Clone returns an independent table in which all of t's values keep their meaning.
func (t *Table) Clone() *Table {
	if t.under == nil {
		return &Table{
			text: slices.Clone(t.text), ends: slices.Clone(t.ends), names: t.names.clone(),
			numbers: slices.Clone(t.numbers), boxed: maps.Clone(t.boxed),
			cells: slices.Clone(t.cells), compounds: t.compounds.clone(),
		}
	}
	c := t.under.Clone()
	for i := range t.ends {
		c.Name(t.Text(Value(t.firstName + i)))
	}
	for _, n := range t.numbers {
		c.FromNumber(n)
	}
	c.cells = append(c.cells, t.cells...)
	c.compounds.reserve(c.compounds.used + t.compounds.used) // or entries that come in hash order would pile up
	for _, e := range t.compounds.entries {
		if e.value != None {
			c.compounds.add(e.hash, e.value)
		}
	}
	return c
}

// View returns a table for reading the values that t has now, which is safe while t goes on growing.
func (t *Table) View() *Table {
	view := *t
	return &view
}

func hashName(text string) uint32 { return uint32(maphash.String(nameSeed, text)) }

// Name returns the name with the given spelling. It keeps no reference to text.
func (t *Table) Name(text string) Value {
	hash := hashName(text)
	if t.under != nil {
		if v := t.under.findName(text, hash); v != None {
			return v
		}
	}
	if v := t.findName(text, hash); v != None {
		return v
	}
	return t.addName(text, hash)
}

// Expect fetches into the processor's cache what looking up some names will read.
// The fetches overlap, where those of one Name after another would each wait for the last.
func (t *Table) Expect(names []string) {
	const worthFetching = 1 << 14
	if len(t.names.entries) < worthFetching {
		return
	}
	found := slices.Grow(t.expected[:0], len(names))[:len(names)]
	for i, name := range names {
		found[i].hash = hashName(name)
	}
	for i := range found {
		found[i].value = t.names.entries[t.names.start(found[i].hash)].value
	}
	for i, e := range found {
		at := t.names.start(e.hash)
		found[i].value = t.names.next(e.hash, &at)
	}
	for i, e := range found {
		if at := e.value.index() - t.firstName; at > 0 {
			found[i].hash = uint32(t.ends[at-1])
		} else {
			found[i].hash = 0
		}
	}
	for i, e := range found {
		found[i].hash = uint32(t.text[min(int(e.hash), len(t.text)-1)])
	}
	t.expected = found
}

func (t *Table) findName(text string, hash uint32) Value {
	for at := t.names.start(hash); ; at++ {
		v := t.names.next(hash, &at)
		if v == None || t.Text(v) == text {
			return v
		}
	}
}

func (t *Table) addName(text string, hash uint32) Value {
	v := tagName | Value(t.firstName+len(t.ends))
	t.text = append(t.text, text...)
	t.ends = append(t.ends, len(t.text))
	if v != None {
		t.names.add(hash, v)
	}
	return v
}

// Text is the spelling of a name.
func (t *Table) Text(name Value) string {
	i := name.index()
	if i < t.firstName {
		t = t.under
	}
	i -= t.firstName
	start := 0
	if i > 0 {
		start = t.ends[i-1]
	}
	// The bytes are never overwritten, so they can be shared as a string.
	spelling := t.text[start:t.ends[i]]
	return unsafe.String(unsafe.SliceData(spelling), len(spelling))
}

// Compound returns functor(args...), or the bare functor when there are no arguments.
func (t *Table) Compound(functor Value, args ...Value) Value {
	if len(args) == 0 {
		return functor
	}
	hash := Hash(functor, args)
	if v := t.findCompound(functor, args, hash); v != None {
		return v
	}
	if t.under != nil {
		if v := t.under.findCompound(functor, args, hash); v != None {
			return v
		}
	}
	variables := 0
	for _, arg := range args {
		variables = max(variables, t.Variables(arg))
	}
	v := tagCompound | Value(t.firstCell+len(t.cells))
	t.cells = append(append(t.cells, functor, Value(len(args))), args...)
	if variables > 0 {
		t.cells = append(t.cells, Value(variables))
		v = tagOpen | v&payloadMask
	}
	t.compounds.add(hash, v)
	return v
}

func (t *Table) findCompound(functor Value, args []Value, hash uint32) Value {
	for at := t.compounds.start(hash); ; at++ {
		v := t.compounds.next(hash, &at)
		if v == None {
			return None
		}
		if r := t.cells[v.index()-t.firstCell:]; r[0] == functor && slices.Equal(r[2:2+r[1]], args) {
			return v
		}
	}
}

func (t *Table) record(compound Value) []Value {
	i := compound.index()
	if i < t.firstCell {
		return t.under.cells[i:]
	}
	return t.cells[i-t.firstCell:]
}

// Split returns a term's functor and arguments; anything but a compound is its
// own functor. The arguments must not be changed.
func (t *Table) Split(v Value) (functor Value, args []Value) {
	if !v.IsCompound() {
		return v, nil
	}
	r := t.record(v)
	end := 2 + int(r[1])
	return r[0], r[2:end:end]
}

// Args returns the arguments of a term. They must not be changed.
func (t *Table) Args(v Value) []Value {
	_, args := t.Split(v)
	return args
}

// Variables is one more than the highest number of a variable in v: the size of a frame for it.
func (t *Table) Variables(v Value) int {
	switch {
	case v.IsGround():
		return 0
	case v.IsVariable():
		return v.Slot() + 1
	}
	r := t.record(v)
	return int(r[2+r[1]])
}

// EachVariable calls visit with the number of each variable in v, once per occurrence.
func (t *Table) EachVariable(v Value, visit func(slot int)) {
	if v.IsVariable() {
		visit(v.Slot())
	} else if !v.IsGround() {
		for _, arg := range t.Args(v) {
			t.EachVariable(arg, visit)
		}
	}
}

// List returns [items... | tail].
func (t *Table) List(items []Value, tail Value) Value {
	for _, item := range slices.Backward(items) {
		tail = t.Compound(Cons, item, tail)
	}
	return tail
}

// Items returns the items of a list, and its tail, which is Nil for a proper list.
func (t *Table) Items(list Value) (items []Value, tail Value) {
	for {
		functor, args := t.Split(list)
		if functor != Cons {
			return items, list
		}
		items, list = append(items, args[0]), args[1]
	}
}

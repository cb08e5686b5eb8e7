package lang

// Inspect calls visit for e and, where visit returns true, for the expressions inside,
// in the order they are written. A nil e is not visited, nor is the Name of a Call.
func Inspect(e Expr, visit func(Expr) bool) {
	if e != nil && visit(e) {
		eachChild(e, func(child Expr) { Inspect(child, visit) })
	}
}

func eachChild(e Expr, f func(Expr)) {
	each := func(children ...Expr) {
		for _, child := range children {
			if child != nil {
				f(child)
			}
		}
	}
	switch e := e.(type) {
	case *Call:
		each(e.Args...)
	case *List:
		each(e.Items...)
		each(e.Tail)
	case *Unary:
		each(e.X)
	case *Binary:
		each(e.X, e.Y)
	case *Junction:
		each(e.Operands...)
	case *Quantified:
		each(e.Bound...)
		each(e.Body)
	}
}

// deeperThan reports whether e has more than limit levels. It descends no further than that.
func deeperThan(e Expr, limit int) bool {
	deeper := limit == 0
	eachChild(e, func(child Expr) { deeper = deeper || deeperThan(child, limit-1) })
	return deeper
}

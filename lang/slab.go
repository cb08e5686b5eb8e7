package lang

// A slab hands out pieces of large arrays, because a file of facts is millions of small
// nodes that live and die together. The arrays start small, so that a query stays cheap.
type slab[T any] struct {
	free []T
	size int
}

func (s *slab[T]) take(n int) []T {
	if n > len(s.free) {
		s.size = min(2*s.size+2, 1024)
		s.free = make([]T, max(n, s.size))
	}
	piece := s.free[:n:n]
	s.free = s.free[n:]
	return piece
}

func (s *slab[T]) add(value T) *T {
	node := &s.take(1)[0]
	*node = value
	return node
}

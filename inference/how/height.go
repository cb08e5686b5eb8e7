package how

import (
	"math"

	"example.com/forwhy/inference/backward"
	"example.com/forwhy/kb"
)

// heights finds how shallow a proof each atom can have.
//
// The derivations form a graph of nodes that need all their parts (an instance
// of a rule) or any one (an atom, an "or"). It is explored breadth first from
// the goal. Now and then heights are pushed up from the facts, also breadth
// first. Once the goal's height is within the depth explored, no proof can be shallower.
type heights struct {
	b     *Builder
	atoms map[claim]int32
	nodes []node
	edges []edge
	queue []claim // atoms whose derivations have not been explored

	founded bool // layFoundations is at work
}

type node struct {
	needs  int32 // how many of its parts it needs
	users  int32 // the first edge to the nodes that it is a part of, plus one
	height int32
	isAtom bool
}

type edge struct{ user, next int32 }

const unproved = math.MaxInt32

func (b *Builder) newHeights() *heights { return &heights{b: b, atoms: map[claim]int32{}} }

// measure finds the heights of what lies beneath the parts that add enters, and returns h.
func (h *heights) measure(add func(h *heights, goal int32)) *heights {
	b := h.b
	goal := h.node(1)
	add(h, goal)
	for depth, checked := int32(1), 0; !b.e.Budget.Stopped(); depth++ {
		if len(h.queue) == 0 || len(h.nodes) > 2*checked {
			h.propagate()
			if checked = len(h.nodes); len(h.queue) == 0 || h.nodes[goal].height <= depth {
				break
			}
		}
		level := h.queue
		h.queue = nil
		for _, c := range level {
			h.derivations(h.atoms[c], c, b.holding(c))
		}
	}
	return h
}

func (h *heights) node(needs int32) int32 {
	h.nodes = append(h.nodes, node{needs: needs})
	return int32(len(h.nodes) - 1)
}

func (h *heights) link(part, user int32) {
	h.edges = append(h.edges, edge{user, h.nodes[part].users})
	h.nodes[part].users = int32(len(h.edges))
}

// require makes part one more thing that user needs.
func (h *heights) require(part, user int32) {
	h.link(part, user)
	h.nodes[user].needs++
}

// derivations enters the ways in which a claim follows from its grounds.
func (h *heights) derivations(user int32, c claim, g grounds) {
	if g.pooled || len(g.rules) == 0 {
		all := h.node(0)
		h.link(all, user)
		user = all
	}
	for _, k := range g.rules {
		choice := user
		if g.pooled {
			choice = h.node(1)
			h.require(choice, user)
		}
		h.b.giving(c, k, func(at backward.Site) bool {
			return h.instance(choice, at, at.Rule.Body) // one that rests on facts alone cannot be beaten
		})
	}
}

// instance enters a solved condition as one way to satisfy user, and reports whether it rests on anything derived.
func (h *heights) instance(user int32, at backward.Site, c *kb.Cond) bool {
	all := h.node(0)
	h.link(all, user)
	h.b.supports(at, c, func(support claim) {
		id, known := h.atoms[support]
		if !known {
			id = h.node(1)
			h.nodes[id].isAtom, h.atoms[support], h.queue = true, id, append(h.queue, support)
		}
		h.require(id, all)
	}, func(or *kb.Cond) {
		choice := h.node(1)
		h.require(choice, all)
		h.b.bestBranches(at, or, func(branch *kb.Cond) { h.instance(choice, at, branch) })
	})
	return h.nodes[all].needs > 0
}

// supports visits the derived atoms and the "or"s that a solved condition rests on.
// What lies under a negation or a comparison is of a lower group, and is proved by itself.
func (b *Builder) supports(at backward.Site, c *kb.Cond, atom func(claim), or func(*kb.Cond)) {
	switch {
	case c.Kind == kb.And:
		for _, arg := range c.Args {
			b.supports(at, arg, atom, or)
		}
	case c.Kind == kb.Or:
		or(c)
	case c.Kind == kb.Atom && len(c.Pred.Rules) > 0:
		if support := b.claimOf(at, c); !b.isStated(support) {
			atom(support)
		}
	}
}

func (b *Builder) isStated(c claim) bool {
	if c.pred.Graded {
		return false
	}
	_, stated := b.e.Memory.Facts(c.pred).Find(b.e.Memory.Terms.Args(c.atom))
	return stated
}

func (h *heights) propagate() {
	waiting := make([]int32, len(h.nodes))
	var atoms []int32 // in order of height
	var reach func(id, height int32)
	tell := func(id int32) {
		for e := h.nodes[id].users; e != 0; e = h.edges[e-1].next {
			user := h.edges[e-1].user
			if waiting[user]--; waiting[user] == 0 {
				reach(user, h.nodes[id].height)
			}
		}
	}
	reach = func(id, height int32) {
		if n := &h.nodes[id]; n.isAtom {
			n.height, atoms = height+1, append(atoms, id)
		} else {
			n.height = height
			tell(id)
		}
	}
	for id := range h.nodes {
		waiting[id], h.nodes[id].height = h.nodes[id].needs, unproved
	}
	for id := range h.nodes {
		if h.nodes[id].needs == 0 {
			reach(int32(id), 0)
		}
	}
	for i := 0; i < len(atoms); i++ {
		tell(atoms[i])
	}
}

func (h *heights) of(c claim) int32 {
	if h != nil {
		if id, ok := h.atoms[c]; ok {
			return h.nodes[id].height
		}
	}
	return unproved
}

// ofCondition is the height of the highest atom that a solved condition must rest on.
func (h *heights) ofCondition(at backward.Site, c *kb.Cond) int32 {
	height := int32(0)
	h.b.supports(at, c, func(support claim) { height = max(height, h.of(support)) }, func(or *kb.Cond) {
		lowest := int32(unproved)
		h.b.bestBranches(at, or, func(branch *kb.Cond) { lowest = min(lowest, h.ofCondition(at, branch)) })
		height = max(height, lowest)
	})
	return height
}

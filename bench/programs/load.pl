answer(X-Y) :- edge(X, Y).

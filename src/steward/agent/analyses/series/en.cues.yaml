why: why, how come
that: it, that, this, them, those, these
asking: show, show me, what is, what are, what was, what were, what's

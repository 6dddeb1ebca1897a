why: why, how come
that: it, that, this, them, those, these

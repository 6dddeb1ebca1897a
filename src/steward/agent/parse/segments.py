"""Cuts a question into the longest phrases that mean something."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from steward.agent.language import ATOM, function_words, meanings
from steward.agent.parse.calendar.words import add_meaning, calendar_phrases
from steward.agent.parse.dates import dates_at, zone_at
from steward.agent.parse.numbers import number_at
from steward.agent.parse.populations.wordings import is_spending, turned_keys, value_keys
from steward.agent.parse.tokens import Token, Tokens, Value
from steward.agent.parse.values import Found, ValueFinder
from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.intent import Field, Measure
from steward.catalog.terms import Fit, Term
from steward.catalog.view import CatalogView
from steward.catalog.words import WORD, fold, has_han, name_key, spelling_key

MAX_PHRASE_ATOMS = 24
QUOTES = "\"'“”‘’「」『』`"
# No part of a name starts or ends with one of these.
_LOOSE = frozenset("prep by and with is filler opening auxiliary we this pronoun figures".split())
_COMPARATORS = frozenset({"gt", "gte", "lt", "lte", "eq", "between"})
Bounds = tuple[int, int]  # atoms, the end left out


class Taught(NamedTuple):
    """What a name from memory stands for, already cut down to what the asker sees."""

    lesson: int
    terms: tuple[Term, ...] = ()
    value: Value | None = None
    measure: Measure | None = None


def _spelling(text: str) -> str:
    """Keeps the symbols that tell A+ from A-, and drops those that only separate words."""
    return re.sub(r"(?<=\w)[\s_.,'’/-]+(?=\w)|_", " ", fold(text)).strip()


class Segmenter:
    def __init__(
        self, text: str, view: CatalogView, finder: ValueFinder, taught: Mapping[str, Taught]
    ) -> None:
        self.text, self._finder = text, finder
        self.atoms = list(ATOM.finditer(text))
        self.folded = [fold(atom[0]) for atom in self.atoms]
        self._is_word = [bool(WORD.fullmatch(atom[0])) for atom in self.atoms]
        self._readings: dict[Bounds, Token] = {}
        self.keys = {bounds: " ".join(self._words(bounds)) for bounds in self._phrases()}
        self._add_function_words()
        self._add_patterns()
        self._add_names(view, taught)
        self._drop_verbs_with_no_subject()
        self.add_values(finder.indexed(set(self.keys.values())), confirm=True)
        self._add_turned_names(view)
        self._add_values_of(view)
        self._add_plural_values()
        self._add_spending()
        for bounds, meaning in calendar_phrases(self.folded):
            add_meaning(self._token(bounds), meaning)

    def tokens(self, free: Collection[int]) -> Tokens:
        """Returns the tokens of these atoms.

        As much as possible is understood, in as few pieces as possible, by whole names.
        """
        size, kept = len(self.atoms), set(free)
        paths: dict[int, tuple[tuple[int, int, int], list[Token]]] = {size: ((0, 0, 0), [])}
        for start in reversed(range(size)):
            if start not in kept:
                paths[start] = paths[start + 1]
                continue
            options = []
            for end in range(min(size, start + MAX_PHRASE_ATOMS), start, -1):
                known = self._readings.get((start, end))
                if (known or end == start + 1) and kept.issuperset(range(start, end)):
                    (unknown, pieces, parts), rest = paths[end]
                    cost = (unknown + (not known), pieces + 1, parts + _is_partial(known))
                    options.append((cost, [known or self._blank((start, end)), *rest]))
            paths[start] = min(options, key=lambda option: option[0])
        return Tokens(map(copy, paths[0][1]))

    def whole(self) -> list[Token]:
        """Returns what the whole text means as one phrase, if it means anything."""
        token = self._readings.get((0, len(self.atoms)))
        return [token] if token else []

    def add_values(self, found: Found, *, confirm: bool = False) -> None:
        for bounds, key in self.keys.items():
            for candidate in found.get(key, ()):
                seen = self._finder.confirmed(candidate) if confirm else candidate
                if not seen or (
                    self._is_plain_language(bounds) and not self._is_marked(bounds, seen)
                ):
                    continue
                spelt, extent = self._as_spelt(bounds, seen)
                if spelt:
                    self.add_value(extent, spelt)

    def add_value(self, bounds: Bounds, value: Value) -> None:
        token = self._token(bounds)
        if all(other.field != value.field for other in token.values):
            token.values += (value,)

    def bounds_of(self, start: int, end: int) -> Bounds | None:
        """None if these characters cut through a word."""
        inside = [i for i, a in enumerate(self.atoms) if a.end() > start and a.start() < end]
        if (
            inside
            and self.atoms[inside[0]].start() >= start
            and self.atoms[inside[-1]].end() <= end
        ):
            return inside[0], inside[-1] + 1
        return None

    def written(self, bounds: Bounds) -> str:
        return self.text[self.atoms[bounds[0]].start() : self.atoms[bounds[1] - 1].end()]

    def _phrases(self) -> Iterator[Bounds]:
        words = [i for i, is_word in enumerate(self._is_word) if is_word]
        return ((i, j + 1) for i in words for j in words if i <= j < i + MAX_PHRASE_ATOMS)

    def _words(self, bounds: Bounds) -> list[str]:
        return [self.folded[i] for i in range(*bounds) if self._is_word[i]]

    def _blank(self, bounds: Bounds) -> Token:
        start, end = self.atoms[bounds[0]].start(), self.atoms[bounds[1] - 1].end()
        return Token(start, end, self.text[start:end])

    def _token(self, bounds: Bounds) -> Token:
        return self._readings.setdefault(bounds, self._blank(bounds))

    def _add_function_words(self) -> None:
        for start in range(len(self.atoms)):
            for end in range(start + 1, min(len(self.atoms), start + 8) + 1):
                classes = function_words().get(" ".join(self.folded[start:end]), frozenset())
                # "5 and under" ends a test, but "5 and under 9" starts another.
                is_number_next = "".join(self.folded[end : end + 1]).isdecimal()
                if classes and not (is_number_next and classes & {"gte_after", "lte_after"}):
                    self._token((start, end)).classes = classes

    def _add_patterns(self) -> None:
        for position, atom in enumerate(self.atoms):
            start = atom.start()
            before = function_words().get(self.folded[position - 1], ()) if position else ()
            is_rank = atom[0].isdecimal() and len(atom[0]) < 3 and {"top", "bottom"} & set(before)
            for end, phrase in () if is_rank else dates_at(self.text, start):
                if bounds := self.bounds_of(start, end):
                    self._token(bounds).date = self._token(bounds).date or phrase
            if (number := number_at(self.text, start)) and (at := self.bounds_of(start, number[0])):
                self._token(at).number = number[1]
            if (zone := zone_at(self.text, start)) and (at := self.bounds_of(start, zone[0])):
                self._token(at).zone = zone[1]

    def _add_names(self, view: CatalogView, taught: Mapping[str, Taught]) -> None:
        keys = {b: name_key(self._words(b)) for b in self.keys if "," not in self.written(b)}
        terms = view.terms(set(keys.values()))
        for bounds, key in keys.items():
            lesson = taught.get(key)
            if lesson:
                token = self._readings[bounds] = self._blank(bounds)
                token.terms, token.lesson, token.taught = (
                    lesson.terms,
                    lesson.lesson,
                    lesson.measure,
                )
                token.values = (lesson.value,) if lesson.value else ()
                continue
            aliases: dict[str, tuple[str, ...]] = {}
            for term in (term for term in terms if term.key == key):
                if term.kind == "value":
                    aliases[term.owner] = (*aliases.get(term.owner, ()), term.name)
                elif term.fit <= Fit.WHOLE or self._may_be_part(bounds):
                    self._token(bounds).terms += (term,)
            for owner, names in aliases.items():
                if value := self._finder.confirmed(Value(Field(name=owner), names, is_alias=True)):
                    self.add_value(bounds, value)
        # A person's own meaning for a word replaces the warehouse's.
        taught_bounds = [bounds for bounds, token in self._readings.items() if token.lesson]
        self.keys = {
            bounds: key for bounds, key in self.keys.items() if bounds not in taught_bounds
        }

    def _drop_verbs_with_no_subject(self) -> None:
        """In "number of accounts for Ann", a name is not the start of the verb "accounts for"."""
        for (start, end), token in list(self._readings.items()):
            first = self._readings.get((start, start + 1))
            if end == start + 1 or token.terms or "yields" not in token.classes or not first:
                continue
            earlier = (each for (_, at), each in self._readings.items() if at == start)
            classes = {name for each in earlier for name in each.classes}
            has_subject = start > 0 and (not classes or classes & {"which", "relative"})
            if not has_subject and any(term.fit <= Fit.WHOLE for term in first.terms):
                del self._readings[start, end]

    def _add_turned_names(self, view: CatalogView) -> None:
        """Reads "members who lapsed" as the metric that counts lapsed members."""
        keys = {
            bounds: set(turned_keys(self._words(bounds)))
            for bounds in self.keys
            if bounds not in self._readings and "," not in self.written(bounds)
        }
        for term in view.metric_terms(set().union(*keys.values())):
            if (metric := view.metric(term.name)) and Definitions(view).counted(metric):
                for bounds in (bounds for bounds in keys if term.key in keys[bounds]):
                    self._token(bounds).terms += (term,)

    def _add_values_of(self, view: CatalogView) -> None:
        """Reads "value of gift cards" as the metric "gift card value", or "gift card amount"."""
        for bounds in self.keys:
            if bounds not in self._readings and "," not in self.written(bounds):
                found = (view.metric_terms([key]) for key in value_keys(self._words(bounds)))
                if terms := next(filter(None, found), None):
                    self._token(bounds).terms += tuple(terms)

    def _add_plural_values(self) -> None:
        """Reads "vans" as the value Van, where the plural means nothing itself.

        A capital may open a name, and Adams is not the plural of Adam.
        """
        singulars = {}
        for bounds, typed in self.keys.items():
            *first, last = typed.split()
            is_free = bounds not in self._readings and self.written(bounds) == typed
            if is_free and (singular := name_key([last])) != last and len(singular) > 2:
                singulars[bounds] = " ".join((*first, singular))
        found = self._finder.indexed(set(singulars.values())) if singulars else {}
        for bounds, key in singulars.items():
            for value in filter(None, map(self._finder.confirmed, found.get(key, ()))):
                if all(_spelling(str(each)) == key for each in value.values):
                    self.add_value(bounds, value)

    def _add_spending(self) -> None:
        """Reads the verb of "spent over 100", unless the data has a meaning for it."""
        for start, word in enumerate(self.folded):
            later = (self._readings.get((start + 1, start + 1 + size)) for size in (1, 2, 3))
            is_limit = any(token and token.classes & _COMPARATORS for token in later)
            known = self._readings.get((start, start + 1))
            is_name = known and any(term.fit <= Fit.WHOLE for term in known.terms)
            if is_limit and is_spending([word]) and not is_name:
                self._token((start, start + 1)).classes = frozenset({"spends", "predicate"})

    def _may_be_part(self, bounds: Bounds) -> bool:
        """Whether it may stand for a longer name that holds it."""
        words = self._words(bounds)
        ends = (function_words().get(word, frozenset()) for word in (words[0], words[-1]))
        is_loose = any(classes & _LOOSE for classes in ends)
        is_one_character = len(words) == 1 and has_han(words[0])
        ends_in_verb = len(words) > 1 and words[-1].endswith("ed")  # "parcels shipped"
        return not (is_loose or is_one_character or ends_in_verb or self._is_plain_language(bounds))

    def _is_plain_language(self, bounds: Bounds) -> bool:
        """Several words that ordinary grammar explains, whatever a row happens to be called."""
        words = self._words(bounds)
        plain = (w in function_words() or w in meanings("months") or w.isdecimal() for w in words)
        return len(words) > 1 and all(plain) and not all(map(str.isdecimal, words))

    def _is_marked(self, bounds: Bounds, candidate: Value) -> bool:
        token = self._blank(bounds)
        is_unlike_prose = token.text != token.text.lower() or "_" in token.text
        is_exact = token.text in candidate.values and is_unlike_prose
        return is_exact or is_quoted(self.text, token)

    def _as_spelt(self, bounds: Bounds, candidate: Value) -> tuple[Value | None, Bounds]:
        """Of values with the same words, those whose symbols the question has too."""
        token = self._blank(bounds)
        spellings: dict[str, list[str | int | float]] = {}
        for value in candidate.values:
            spellings.setdefault(_spelling(str(value)), []).append(value)
        for spelling in sorted(spellings, key=len, reverse=True):
            lead, tail = (
                len(m[0]) if (m := re.search(p, spelling)) else 0 for p in (r"^\W+", r"\W+$")
            )
            start, end = max(token.start - lead, 0), token.end + tail
            if _spelling(self.text[start:end]) == spelling:
                extent = self.bounds_of(start, end) or bounds
                values = spellings[spelling]
                typed = spelling_key(self.text[start:end])
                exact = [value for value in values if spelling_key(str(value)) == typed] or values
                alike = tuple(value for value in values if value not in exact)
                return candidate._replace(values=tuple(exact), alike=alike), extent
        is_bare = all(self._is_word[slice(*bounds)])
        return candidate if len(spellings) == 1 and is_bare else None, bounds


def is_quoted(text: str, token: Token) -> bool:
    around: Sequence[str] = (
        text[max(token.start - 1, 0) : token.start],
        text[token.end : token.end + 1],
    )
    return all(mark and mark in QUOTES for mark in around)


def _is_partial(token: Token | None) -> bool:
    if token is None or token.classes or token.values or token.date or token.number:
        return False
    return all(term.fit > Fit.WHOLE for term in token.terms)

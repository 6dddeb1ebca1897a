"""Tells a metric's name that only names the things from one that says which of them count."""

from sqlglot import exp

from steward.agent.language import word_list
from steward.agent.parse.draft import Draft, NamedSet
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.numbers import Number
from steward.agent.parse.populations.wordings import CUES
from steward.agent.parse.tokens import Token
from steward.agent.scope.definitions import Definitions
from steward.agent.scope.populations import counted_key, root_key
from steward.agent.tasks.intent import Measure
from steward.catalog.model import Metric
from steward.catalog.terms import Fit
from steward.catalog.words import identifier_key, name_key, name_words

STEM_LETTERS = 6  # as "subscriber" and "subscriptions" share


def take_bare_nouns(draft: Draft, meanings: Meanings) -> None:
    """In "takings by member", all members are meant, even if "members" counts the active ones."""
    definitions = meanings.definitions
    for named in list(draft.sets):
        noun = identifier_key(named.token.text)
        if all(_is_bare(definitions, noun, each) for each in named.metrics):
            draft.sets.remove(named)
            draft.nouns.append(named)
        else:
            metrics = map(definitions.metric, named.metrics)
            named.is_of_table = all(_is_head(noun, m) and _is_of_table(noun, m) for m in metrics)


def _is_bare(definitions: Definitions, noun: str, measure: Measure) -> bool:
    metric, key = definitions.metric(measure), counted_key(definitions, measure)
    if key is None:
        return False
    root = root_key(definitions, key)
    things = definitions.table(root.table)
    own_names = (root.name, things.path[-1]) if root.name in things.key else (root.name,)
    if any(noun in identifier_key(name).split() for name in own_names):
        return True
    if noun in _kinds_tested(definitions, metric):
        return False
    if noun in {identifier_key("".join(each)) for each in CUES["plain_nouns"]}:
        return metric.table != things.name or identifier_key(metric.name) != noun
    return _is_head(noun, metric) and not _is_of_table(noun, metric)


def _is_head(noun: str, metric: Metric) -> bool:
    """Whether it is the "members" of "active members"."""
    return identifier_key(metric.name).endswith(f" {noun}")


def _is_of_table(noun: str, metric: Metric) -> bool:
    """Whether the metric's rows make something one of these, as memberships make members."""
    words = identifier_key(metric.table or "").split()
    return any(word.startswith(noun[:STEM_LETTERS]) for word in words)


def _kinds_tested(definitions: Definitions, metric: Metric) -> set[str]:
    """Returns the "member" of `kind = 'member'` and of `is_member`: one kind among the things."""
    names = (n.name for n in definitions.tree(metric.filter).find_all(exp.Literal, exp.Column))
    flags = word_list("flags")
    return {name_key(word for word in name_words(name) if word not in flags) for name in names}


def take_those_with_none(draft: Draft, meanings: Meanings) -> None:
    """Reads "members with no visits" as the set of those whose visits come to 0."""
    tokens = draft.tokens
    for word in tokens.words("not"):
        link, lacked = tokens.before(word), tokens.after(word, "all")
        noun = tokens.before(word, "with", "is")
        is_lacking = word.has("lacking") or (link.has("with") and word.has("denies"))
        if not (is_lacking and _has_many(noun, lacked, meanings)):
            continue
        if noun.test or noun.role or tokens.before(noun).has("by", "each"):
            continue
        first, last = tokens.index(noun) + 1, tokens.index(lacked) + 1
        # A later name or value may describe what they lack, or the things themselves.
        is_unclear = any(token.kind == "value" or token.test for token in tokens[last:])
        is_unclear |= tokens.after(lacked).has("and", "or") and tokens.after(lacked).text != ","
        tokens.drop(*tokens[first:last])
        lacked.test = ("eq", (Number(0),))
        draft.sets.append(NamedSet(noun, tested=[lacked], is_unclear=is_unclear))
        narrows = tokens.before(noun).has("only", "not", "prep") or tokens.words("share", "only")
        if tokens.of_kind("name") == [noun] and not (noun.function or narrows):
            draft.marks.add("list")


def _has_many(noun: Token, token: Token, meanings: Meanings) -> bool:
    """Whether the token counts or adds up rows, of which each of the noun's things has its own."""
    if token.kind != "name" or token.function or token.test or token.missing or token.role:
        return False
    definitions, routes = meanings.definitions, meanings.view.routes
    measures = meanings.metrics(token) if meanings.fit(token) <= Fit.WHOLE else []
    if not measures and meanings.names_table(token):
        measures = [Measure(rows_of=table) for table in meanings.tables(token)]
    things = meanings.subjects(noun)
    if len(things) != 1 or len(measures) != 1:
        return False
    [table], [measure] = things, measures
    belong = all(routes(t, table) and not routes(table, t) for t in definitions.tables(measure))
    return belong and definitions.is_amount(definitions.metric(measure))

"""Finds the scale and the currency of amounts, and tables of exchange rates."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log
from statistics import fmean

from sqlglot import exp

from steward.catalog.entries import Finding
from steward.catalog.findings import listed
from steward.catalog.units import currency_codes, minor_units, name_words_for, unit_named
from steward.knowledge_ingest.scout.names import Words, words
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile
from steward.knowledge_ingest.scout.roles import is_measure
from steward.knowledge_ingest.scout.sight import Sight, amounts_of, cell
from steward.knowledge_ingest.scout.units import PERHAPS_FRACTION
from steward.knowledge_ingest.scout.vocabulary import known, section

MAX_CURRENCIES = 200
LEAST_AMOUNTS = 20  # to tell cents by their digits
# How far rates may be from the usual ones, as the mean logarithm of their ratio, and by how much
# the other direction must then miss.
CLOSE, CLEARLY_WORSE = 0.35, 0.15
RARE_BASE = 0.1


@dataclass(frozen=True)
class RatesById:
    columns: tuple[str, ...]  # as a finding's
    means: dict[str, float]  # by id
    base_id: str = ""  # in a table of pairs, the side that never varies
    base: str = ""  # the code that a name gives


def scales(sight: Sight) -> Iterator[Finding]:
    """Yields a finding for each unit that changes how a number is read."""
    by_unit: dict[str, list[ColumnProfile]] = defaultdict(list)
    for column in sight.columns:
        unit = unit_named(column.unit)
        if column.unit == PERHAPS_FRACTION or (unit and (unit.is_scaled or unit.kind == "ratio")):
            by_unit[column.unit].append(column)
    for name, columns in by_unit.items():
        names, is_sure = [column.name for column in columns], name != PERHAPS_FRACTION
        if not is_sure:
            evidence = f"No sampled value of {listed(names)} is above 1, despite the name."
        else:
            form = "whole numbers" if all(c.kind == "integer" for c in columns) else "decimals"
            evidence = (
                f"A name or comment gives the unit of {listed(names)}, whose values are {form}."
            )
        yield _scale(names, name if is_sure else "fraction", evidence, is_sure=is_sure)
    if unsaid := [c.name for c in amounts_of(sight.table) if _looks_like_cents(sight, c)]:
        evidence = f"Every value of {listed(unsaid)} is a whole number, and most look like cents."
        codes = (code for c in _codes_of_amounts(sight) for code in sight.look.values[c.name])
        has_other = any(minor_units().get(code.strip().upper(), 100) != 100 for code in codes)
        yield _scale(unsaid, "minor units" if has_other else "cents", evidence, is_sure=False)


def in_minor_units(sight: Sight) -> list[str]:
    """Returns the columns named for cents that hold whole yen and the like, by their sizes."""
    named = [column.name for column in sight.columns if column.unit == "cents"]
    code, usual = mixed_currency(sight) if named else "", section("per_dollar")
    found = []
    for name in named if code else ():
        sizes = defaultdict(list)  # logarithms of dollars, by whether the currency has cents
        parts = []
        for text, amount in zip(sight.look.first[code], sight.look.first[name], strict=True):
            currency = (text or "").strip().upper()
            if amount and currency in usual:
                count = minor_units().get(currency, 100)
                sizes[count == 100].append(log(abs(float(amount)) / count / usual[currency]))
                parts += [] if count == 100 else [log(count / 100)]
        if sizes[True] and sizes[False]:
            gap = fmean(sizes[False]) - fmean(sizes[True])
            found += [name] if abs(gap) < abs(gap + fmean(parts)) else []
    return found


def currencies(sight: Sight) -> Iterator[Finding]:
    """Yields each column with several currencies' codes, and the amounts that are in them."""
    table, codes = sight.table, _codes_of_amounts(sight)
    amounts: dict[str, list[str]] = defaultdict(list)
    for amount in local_amounts(table) if codes else ():
        named = set(sight.words(amount))
        code = min(codes, key=lambda c: (-len(named & set(sight.words(c))), len(sight.words(c))))
        amounts[code.name].append(amount.name)
    for name, names in amounts.items():
        if (count := table.columns[name].counts.distinct) > 1:
            yield Finding(
                kind="currency",
                columns=(name, *names),
                evidence=f"{name} holds the codes of {count} currencies, beside {listed(names)}.",
                supported=True,
                share=1,
            )


def mixed_currency(sight: Sight) -> str:
    """Returns the table's column with several currencies' codes: of two, the plainer named."""
    mixed = [column.name for column in _codes_of_amounts(sight) if column.counts.distinct > 1]
    return min(mixed, key=len, default="")


def is_plain_code(dotted: str) -> bool:
    """Whether a question knows the column for one of currencies by its name alone."""
    named = [word for word in words(dotted.rpartition(".")[2]) if word not in ("code", "cd")]
    return bool(named) and named[-1] in name_words_for("currency")


def _codes_of_amounts(sight: Sight) -> list[ColumnProfile]:
    others = name_words_for("not_of_amounts")
    return [c for c in _code_columns(sight) if not others.intersection(sight.words(c))]


def local_amounts(table: TableProfile) -> list[ColumnProfile]:
    """Returns the amounts that are not said to be in one currency, or converted already."""
    amounts = amounts_of(table, unnamed=True)
    names = [set(table.plain[column.name]) for column in amounts]

    def is_local(column: ColumnProfile, named: set[str]) -> bool:
        units = filter(None, map(unit_named, (column.unit, *named)))
        plain = named - name_words_for("converted")
        is_other = (unit := unit_named(column.unit)) and unit.kind not in ("money", "scale")
        is_converted = plain != named and (plain in names or plain | {"local"} in names)
        return not (any(unit.currencies for unit in units) or is_other or is_converted)

    return [c for c, named in zip(amounts, names, strict=True) if is_local(c, named)]


def rates(sight: Sight) -> Finding | None:
    """Returns a finding if the table gives each currency a rate, and they are near real ones."""
    codes = _code_columns(sight)
    if not 0 < len(codes) <= 2:
        return None
    *other_side, code = sorted(codes, key=lambda column: column.counts.distinct)
    if not (columns := _rate_columns(sight, code, other_side)):
        return None
    rate = sight.table.columns[columns[1]]
    base = _stated_base(sight, other_side, rate)
    value: exp.Expr = cell(rate)
    if other_side:
        side = exp.Upper(this=exp.Trim(this=cell(other_side[0])))
        value = exp.case().when(side.eq(exp.convert(base)), value)
    means = {name.strip().upper(): mean for name, mean in _means(sight, value, code).items()}
    return rates_finding(sight.table, columns, means, base)


def rates_by_id(sight: Sight) -> RatesById | None:
    """Returns what may be rates, of currencies that another table names."""
    ids = [
        column
        for column in sight.columns
        if column.kind == "integer" and column.is_id and not column.pii
        if name_words_for("currency").intersection(sight.words(column))
        if column.counts.distinct <= MAX_CURRENCIES and not sight.table.owns(column)
    ]
    varied = [column for column in ids if column.counts.distinct > 1]
    if len(varied) != 1 or _code_columns(sight):
        return None
    if not (columns := _rate_columns(sight, varied[0], ())):
        return None
    rate = sight.table.columns[columns[1]]
    other = next((str(c.counts.lowest) for c in ids if c is not varied[0]), "")
    means = _means(sight, cell(rate), varied[0])
    return RatesById(columns, means, other, _stated_base(sight, (), rate))


def codes_by_id(sight: Sight) -> tuple[str, dict[str, str]]:
    """In a table of currencies, returns the column of their codes and each id's code."""
    codes = [column for column in _code_columns(sight) if not column.repeats]
    key = sight.table.columns[sight.key[0]] if len(sight.key) == 1 else None
    if not (codes and key) or key.kind != "integer" or key.pii:
        return "", {}
    pairs = zip(sight.look.first[key.name], sight.look.first[codes[0].name], strict=True)
    return codes[0].name, {str(id_): code.strip().upper() for id_, code in pairs if code}


def _rate_columns(
    sight: Sight, currency: ColumnProfile, other_side: Sequence[ColumnProfile]
) -> tuple[str, ...]:
    """Returns the currency, the rate, and what else tells the rows apart, if that is all."""
    table = sight.table
    numbers = [c for c in sight.columns if c.kind == "decimal" and is_measure(c)]
    numbers = [c for c in numbers if _names_rate(sight, c)]
    if not numbers or table.partial:
        return ()
    days = [
        c
        for c in sight.columns
        if c.is_dated or c.stored_as
        if not known("loads", "pipelines", "edits", "ends").intersection(sight.words(c))
    ]
    others = [column.name for column in (*days[:1], *other_side)]
    if sight.probe.combinations(table.table, [currency.name, *others]) < table.rows:
        return ()
    return currency.name, numbers[0].name, *others


def _means(sight: Sight, rate: exp.Expr, by: ColumnProfile) -> dict[str, float]:
    cells = [exp.Avg(this=rate)]
    found = sight.probe.figures(sight.table.table, cells, by.name, MAX_CURRENCIES + 1)
    return dict(sorted((name, float(mean)) for name, mean in found if name and (mean or 0) > 0))


def rates_finding(
    table: TableProfile, columns: tuple[str, ...], means: Mapping[str, float], base: str
) -> Finding | None:
    """`means` are the average rates by code, and `base` is empty unless something states it."""
    code, rate, *_ = columns
    at_par = [name for name, mean in means.items() if mean == 1]
    fits = _fits(means, [base] if base else at_par or list(section("per_dollar")))
    if not fits or fits[0][0] > CLOSE:
        return None
    miss, base, use = fits[0]
    rivals = [each[1:] for each in fits[1:] if each[0] <= miss + CLEARLY_WORSE]
    # Near par the values fit either way, and only the name can tell.
    if (base, named_use := _named_use(table.plain[rate], base, table.plain[code])) in rivals:
        use = named_use
    example = next(name for name in means if name != base and name in section("per_dollar"))
    one, other = (example, base) if use == "multiply_by" else (base, example)
    return Finding(
        kind="rates",
        columns=columns,
        values=(use, base),
        evidence=f"{rate} averages {means[example]:.4g} for {example}, which is about what "
        f"one {one} is worth in {other}.",
        supported=not rivals,
        share=1,
    )


def _fits(means: Mapping[str, float], bases: Sequence[str]) -> list[tuple[float, str, str]]:
    """Returns how far the rates are from the usual ones for each base and use, the best first."""
    usual = section("per_dollar")
    found = []
    for base in (base for base in bases if base in usual and means.get(base, 1) == 1):
        others = [name for name in means if name in usual and name != base]
        for use, sign in (("divide_by", 1), ("multiply_by", -1)) if others else ():
            misses = (abs(sign * log(means[n]) - log(usual[n] / usual[base])) for n in others)
            # Currencies of about one worth fit alike, and few firms report in the rarer one.
            is_rare = len(bases) > 1 and base not in section("usual_bases").split()
            found.append((fmean(misses) + (RARE_BASE if is_rare else 0), base, use))
    return sorted(found)


def _named_use(rate: Words, base: str, code: Words) -> str:
    """Returns the use that names such as `usd_per_unit` and `from_currency` suggest."""
    named, base = " ".join(rate), base.lower()
    if f"to {base}" in named or f"{base} per" in named or "from" in code:
        return "multiply_by"
    return "divide_by" if f"per {base}" in named or "to" in code else ""


def _stated_base(sight: Sight, other_side: Sequence[ColumnProfile], rate: ColumnProfile) -> str:
    """Returns the commonest currency on a pair's other side, or the one that a name gives."""
    if other_side:
        codes = [code.strip().upper() for code in sight.look.first[other_side[0].name] if code]
        return max(sorted(set(codes)), key=codes.count, default="")
    named = (word.upper() for word in (*sight.words(rate), *sight.table.words))
    return next((code for code in named if code in section("per_dollar")), "")


def _names_rate(sight: Sight, column: ColumnProfile) -> bool:
    named = set(sight.words(column))
    is_in_rates = bool(known("rates").intersection(sight.table.plain_entity))
    return bool(named & known("rates") or is_in_rates) and not named & known("other_rates")


def _code_columns(sight: Sight) -> list[ColumnProfile]:
    def holds_codes(column: ColumnProfile) -> bool:
        if column.pii or column.counts.distinct > MAX_CURRENCIES:
            return False
        codes = [text.strip().upper() for text in sight.look.values.get(column.name, ())]
        if not codes or any(len(code) not in (0, 3) for code in codes):
            return False
        real = len(set(currency_codes()).intersection(codes))
        is_named = name_words_for("currency").intersection(sight.words(column))
        return real > 0 if is_named else real >= 0.8 * len(set(codes))

    return list(filter(holds_codes, sight.columns))


def _looks_like_cents(sight: Sight, column: ColumnProfile) -> bool:
    """Whether whole amounts end as prices do, or stand beside cents or a processor's codes."""
    sample = sorted(abs(value) for value in sight.look.samples[column.name] if value)
    if column.kind != "integer" or column.unit or len(sample) < LEAST_AMOUNTS:
        return False
    if sample[len(sample) // 2] < 500:
        return False
    priced = sum(value % 100 in (95, 99) or value % 1000 == 900 for value in sample)
    beside_cents = any(other.unit.endswith(("cents", "minor units")) for other in sight.columns)
    # Payment processors write codes in lower case, and amounts in the smallest unit.
    codes = (text for code in _code_columns(sight) for text in sight.look.values[code.name])
    is_processors = {text.islower() for text in codes} == {True}
    return 2 * priced >= len(sample) or beside_cents or is_processors


def _scale(columns: Sequence[str], unit: str, evidence: str, *, is_sure: bool) -> Finding:
    return Finding(
        kind="scale",
        columns=tuple(columns),
        values=(unit,),
        evidence=evidence,
        supported=is_sure,
        share=1,
    )

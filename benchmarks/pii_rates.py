"""Both error rates of the PII scanner, on values from Faker and on the public data sets.

Usage: pii_rates.py [SEED [SPACY_MODEL]]. Faker shares no code with the scanner.
"""

import re
import sys
import time
from collections import Counter
from pathlib import Path

import duckdb
from faker import Faker

from steward.core.settings.pii import PiiSettings
from steward.policy.pii import PiiScanner

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
LOCALES = ("en_US", "en_GB", "de_DE", "fr_FR", "es_ES", "it_IT", "pt_BR", "zh_CN")
PER_LOCALE = 100

# Each kind: Faker's method, and a word that might introduce such a value.
PERSONAL = {
    "email": ("email", "e-mail"),
    "phone": ("phone_number", "phone"),
    "card": ("credit_card_number", "card"),
    "iban": ("iban", "IBAN"),
    "national id": ("ssn", "national id"),
    "IPv4": ("ipv4", "IP"),
    "IPv6": ("ipv6", "IP"),
}
HARMLESS = {
    "integers of 4 to 19 digits": lambda f: f.random_number(f.random_int(4, 19), fix_len=True),
    "UUIDs and hashes": lambda f: f.random_element([f.uuid4(), f.md5(), f.sha1().upper()]),
    "EANs and ISBNs": lambda f: f.random_element([f.ean13(), f.isbn13(), f.isbn10()]),
    "codes": lambda f: f.bothify(
        f.random_element(["??-####", "###-#######-#######", "??######"])
    ).upper(),
    "prices": lambda f: f.pricetag(),
    "decimals": lambda f: f.random.uniform(-1e6, 1e6),
    "dates and times": lambda f: f.date(
        f.random_element(["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%Y", "%Y%m%d", "%Y-%m-%d %H:%M:%S"])
    ),
    "postal codes": lambda f: f.postcode(),
}


def values(fakers, make):
    return [[str(make(faker)) for _ in range(PER_LOCALE)] for faker in fakers]


def share(flags):
    flags = list(flags)
    return f"{sum(flags)}/{len(flags)} ({sum(flags) / len(flags):.1%})"


def on_faker(scanner, fakers):
    def survives(before, value):
        """A miss is any four characters of the value left in a row."""
        left = scanner.scrub(f"Ticket closed, {before} {value} as agreed.")
        left = left.removeprefix(f"Ticket closed, {before} ").removesuffix(" as agreed.")
        return bool(re.search(r"\d{4}|@", re.sub(r"x\d+$", "", left)))  # an extension is no secret

    print("Missed: in text after a cue word, in text with none, as a column with no telling name")
    for kind, (method, cue) in PERSONAL.items():
        columns = values(fakers, lambda faker, method=method: getattr(faker, method)())
        flat = [value for column in columns for value in column]
        rates = [share(survives(before, value) for value in flat) for before in (cue, "noted")]
        rates.append(share(not scanner.tag_column("t", "c", column) for column in columns))
        print(f"  {kind:<28}" + "".join(f"{rate:>20}" for rate in rates))
    print("Wrongly changed in text, wrongly tagged as a column")
    for kind, make in HARMLESS.items():
        columns = values(fakers, make)
        texts = [f"Ticket closed, noted {value} as agreed." for c in columns for value in c]
        tagged = share(bool(scanner.tag_column("t", "c", column)) for column in columns)
        print(f"  {kind:<28}{share(scanner.scrub(t) != t for t in texts):>20}{tagged:>20}")


def on_public_data(scanner):
    tags, changed, columns, cells, seconds = [], Counter(), 0, 0, 0.0
    for path in sorted([*DATA.glob("olist/*.parquet"), *DATA.glob("chinook/*.parquet")]):
        table = duckdb.read_parquet(str(path))
        for name in table.columns:
            distinct = table.select(f'"{name}"').distinct().order(f'hash("{name}")').limit(40_000)
            sample = [value for (value,) in distinct.fetchall() if value is not None]
            columns += 1
            if tag := scanner.tag_column(path.stem, name, sample):
                tags.append(f"{path.stem}.{name}={tag}")
                continue
            start = time.perf_counter()
            changed[name] += sum(scanner.scrub(str(value)) != str(value) for value in sample)
            seconds += time.perf_counter() - start
            cells += len(sample)
    print(f"Olist and Chinook: {len(tags)} of {columns} columns tagged: {', '.join(tags)}")
    print(f"Changed among {cells:,} distinct values of the others: {dict(+changed)}")
    print(f"{cells / seconds:,.0f} values a second")


def on_names(scanner, faker):
    for kind, make in (("names", faker.name), ("streets", faker.street_address)):
        made = [make() for _ in range(300)]
        missed = share(v in scanner.scrub(f"The parcel for {v} came back.") for v in made)
        print(f"With the language model, {kind} missed: {missed}")
    texts = [f"The parcel of {faker.catch_phrase().lower()} came back." for _ in range(300)]
    print(f"Sentences with neither, changed: {share(scanner.scrub(t) != t for t in texts)}")


def main(seed="1", language_model=None):
    Faker.seed(int(seed))
    fakers, scanner = [Faker(locale) for locale in LOCALES], PiiScanner(PiiSettings())
    on_faker(scanner, fakers)
    if DATA.is_dir():
        on_public_data(scanner)
    else:
        print("Skipped the public data sets, which are not in ../shared/data.")
    if language_model:
        on_names(PiiScanner(PiiSettings(language_model=language_model)), fakers[0])


if __name__ == "__main__":
    main(*sys.argv[1:])

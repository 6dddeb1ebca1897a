"""Tells snapshots from flows by their names, where the catalog does not say which they are.

It takes both a level's name and a table that repeats its things on each date: the seats of
`bookings` and the `mrr` of `subscriptions` add up, since each row there is a thing of its own.
"""

from collections.abc import Collection, Iterable
from functools import lru_cache

from steward.catalog.model import Column, Table
from steward.catalog.words import identifier_key


def _phrases(text: str) -> frozenset[str]:
    return frozenset(identifier_key(phrase) for phrase in text.split())


_LEVELS = _phrases(
    "balance balances bal on_hand onhand in_stock stock inventory mrr arr seats headcount "
    "head_count fte outstanding backlog subscribers followers aum under_management level licenses "
    "licences receivable payable open active cumulative running_total to_date ytd mtd closing "
    "ending opening holdings holding 余额 库存 存量 在职 结存"
)
# Something that happened during the period, or was planned for it.
_FLOWS = _phrases(
    "new added add churned churn lost expansion contraction reactivation upgrade downgrade change "
    "changes delta diff growth gained movement movements moves moved adjustment adjusted transfer "
    "received receipts sold shipped issued booked purchased purchases ordered returned consumed "
    "cancelled canceled written_off inflow outflow inbound outbound stock_in stock_out hires hired "
    "leavers joiners opened closed paid payment payments transaction transactions txn event events "
    "log ledger entries sales revenue turnover income profit spend fee fees interest charges "
    "deposits withdrawals orders bookings invoices billed billing payroll refunds signups visits "
    "clicks views impressions sessions minutes hours seconds days nights "
    "新增 变动 入库 出库 销量 销售 流水"
)
# So are these, unless the name also says that they have piled up, as `earned_to_date` does.
_EARNINGS = _phrases(
    "earned earnings recognized recognised amortized amortised collected produced generated spent "
    "worked"
)
_PLANS = _phrases("target targets budget budgets quota quotas goal goals forecast 目标 预算")
# A table of these has a row for each thing that happened, whatever its columns are called.
_EVENTS = _phrases(
    "change changes movement movements moves adjustment transfer transaction transactions txn "
    "event events log ledger entries payment payments orders bookings invoices receipts 流水"
)
_SNAPSHOTS = _phrases("snapshot snapshots snap as_of asof as_at eod eom month_end 快照")
_PERIODS = _phrases("daily weekly monthly quarterly yearly by_day by_week by_month 每日 每月")
_LEVEL_TABLES = _LEVELS - _phrases("open active opening closing ending level ytd mtd to_date")
_LEVEL_TABLES |= _phrases("levels positions")
# They take their meaning from their table: the `quantity` of `stock_daily`.
_PLAIN_AMOUNTS = _phrases(
    "amount amt quantity qty units value count total cents usd eur gbp number num n of available "
    "reserved 数 量 金 额"
)
_RATES = _phrases(
    "price rate ratio percent pct avg average mean median per cost rent salary wage wages pay "
    "premium score rating rank temperature"
)
_OPENINGS = _phrases("opening beginning starting start previous prev prior last 期初")
_ROW_NUMBERS = _phrases("id key sk pk row snapshot")
_LOAD_WORDS = _ROW_NUMBERS | _phrases("batch load run etl sync uuid")
_WHOLE_PERIODS = _phrases("week month quarter year period 月")
_DATE_WORDS = _WHOLE_PERIODS | _phrases(
    "date day dt ds ts time timestamp at on of as start end ending key report reporting business "
    "calendar taken captured recorded counted count reading balance stock inventory position "
    "日 期 份"
)


def names_a_level(name: str) -> bool:
    return _has(name, _LEVELS) and not names_a_flow(name)


def names_a_flow(name: str) -> bool:
    is_earned = _has(name, _EARNINGS) and not _has(name, _LEVELS)
    return is_earned or _has(name, _FLOWS) or _has(name, _PLANS)


def names_a_plan(name: str) -> bool:
    return _has(name, _PLANS)


def names_a_rate(name: str) -> bool:
    """Whether it is a price or the like, which lasts from date to date and is no amount."""
    return _has(name, _RATES)


def numbers_rows(name: str) -> bool:
    return _only(name, _LOAD_WORDS)


def names_an_opening(name: str) -> bool:
    return _has(name, _OPENINGS)


def holds_events_or_plans(table: Table) -> bool:
    name = table.path[-1]
    return (_has(name, _EVENTS) or _has(name, _PLANS)) and not _has(name, _SNAPSHOTS)


def snapshot_date(table: Table) -> Column | None:
    """Returns the column that says which snapshot a row is of, if the table holds snapshots."""
    if _is_declared(table):
        return likeliest_date(table)
    dates, name = _dates(table), table.path[-1]
    if holds_events_or_plans(table) or (table.key and not _may_repeat_things(table, dates)):
        return None
    is_said = _has(name, _SNAPSHOTS) or _has(name, _PERIODS) or _names_levels(name)
    regular = (
        column
        for column in dates
        if _only(column.name, _DATE_WORDS)
        if is_said or column.name in table.key or _has(column.name, _WHOLE_PERIODS)
    )
    return next((column for column in dates if _has(column.name, _SNAPSHOTS)), next(regular, None))


def likeliest_date(table: Table) -> Column | None:
    """Returns the column that would date the table's snapshots, if it had any."""

    def merit(column: Column) -> tuple[bool, ...]:
        name = column.name
        return (
            _has(name, _SNAPSHOTS),
            name in table.key,
            _only(name, _DATE_WORDS),
            name == table.time,
        )

    return max(_dates(table), key=merit, default=None)


def is_level(table: Table, column: Column) -> bool:
    """Whether the column's values stand on each date of the table's snapshots."""
    if column.over_time:
        return column.over_time == "last"
    if column.kind not in ("integer", "decimal") or column.role not in (None, "measure"):
        return False
    date, name = snapshot_date(table), table.path[-1]
    if date is None or names_a_flow(column.name) or identifier_key(column.name).endswith(" id"):
        return False
    if names_a_level(column.name) or _has(name, _SNAPSHOTS) or _has(date.name, _SNAPSHOTS):
        return True
    return _names_levels(name) and _only(column.name, _PLAIN_AMOUNTS)


def is_snapshot(table: Table) -> bool:
    """Whether its things are listed anew on each date, so that its rows count them many times."""
    date = snapshot_date(table)
    if date is None:
        return False
    if any(is_level(table, column) for column in table.columns):
        return True
    is_settled = any(column.over_time == "sum" for column in table.columns)
    names = (table.path[-1], date.name)
    is_named = any(_has(name, _SNAPSHOTS) for name in names) or _names_levels(names[0])
    return is_named and not is_settled


def identifying_columns(table: Table, dates: Collection[str]) -> list[str]:
    """Returns the columns that tell a snapshot's things apart, such as the rest of its key."""
    # A time may be a key by chance, where each row of a snapshot is stamped as it is written.
    if set(dates) & set(table.key) and table.key[1:]:
        return [name for name in table.key if name not in dates]
    columns = [
        column
        for column in table.columns
        if column.name not in (*dates, *table.key) and not numbers_rows(column.name)
    ]
    return [
        column.name
        for column in columns
        if column.role in ("key", "dimension")
        or (column.role is None and (column.kind == "text" or _has(column.name, _ROW_NUMBERS)))
    ]


def _dates(table: Table) -> list[Column]:
    return [
        c for c in table.columns if c.kind in ("date", "timestamp", "instant") or c.role == "time"
    ]


def _is_declared(table: Table) -> bool:
    return any(column.over_time == "last" for column in table.columns)


def _may_repeat_things(table: Table, dates: Iterable[Column]) -> bool:
    """A key without the date says that each thing has one row, unless it only numbers the rows."""
    if any(column.name in table.key for column in dates):
        return True
    # The `account_id` of `account_balances` names an account, and `balance_id` a row.
    subject = [word for word in identifier_key(table.key[0]).split() if word not in _ROW_NUMBERS]
    is_own = f" {identifier_key(table.path[-1])}".endswith(f" {' '.join(subject)}")
    return len(table.key) == 1 and (is_own or not subject)


def _names_levels(table_name: str) -> bool:
    return _has(table_name, _LEVEL_TABLES) and not names_a_flow(table_name)


@lru_cache(maxsize=10_000)
def _has(name: str, phrases: frozenset[str]) -> bool:
    words = f" {identifier_key(name)} "
    return any(f" {phrase} " in words for phrase in phrases)


def _only(name: str, words: frozenset[str]) -> bool:
    return words.issuperset(identifier_key(name).split())

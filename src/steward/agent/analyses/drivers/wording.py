"""A fit in sentences, which speak of association and never of cause."""

from collections.abc import Iterator

from steward.agent.analyses.drivers.model import Fit, Level
from steward.agent.analyses.outcomes.outcome import Outcome
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording

MOST_TOLD = 5
WEAK = 0.1


def findings(wording: Wording, outcome: Outcome, found: Fit, unit: str) -> Iterator[str]:
    named = [driver for driver in found.drivers if driver.feature.is_named]

    def mean(level: Level) -> str:
        if unit == "rows":
            return format_cell(level.mean, outcome.format, wording.language)
        if outcome.format == "percent":  # a gap between two rates, not a share of one
            return wording.say("drivers_points", count=f"{level.mean * 100:+.2f}")
        return format_cell(level.mean, f"+{outcome.format}", wording.language)

    for driver in [*named, *(d for d in found.confirmed[:MOST_TOLD] if d not in named)]:
        if not driver.holds:
            yield wording.say("drivers_not_shown", feature=driver.feature.name)
            continue
        empty = driver.feature.levels[-1] if driver.feature.has_empty else None
        filled = [level for level in driver.levels if level.name != empty]
        low, *_, high = filled if filled[1:] else driver.levels
        blank = [level for level in driver.levels if level.name == empty and filled[1:]]
        rows = sum(level.rows for level in driver.levels)
        asides = [wording.say("drivers_reversed")] * (low.mean > high.mean) + [
            wording.say("drivers_empty", mean=mean(level))
            for level in blank
            if level.rows > 0.01 * rows and not low.shap < level.shap < high.shap
        ]
        levels = wording.say(
            f"drivers_levels_{unit}",
            feature=driver.feature.name,
            share=f"{found.share(driver):.0%}",
            low=low.name,
            high=high.name,
            low_mean=mean(low),
            high_mean=mean(high),
        )
        yield wording.say("gap").join([levels, *asides])


def score(wording: Wording, found: Fit, unit: str) -> str:
    figures = {"share": f"{max(found.explained, 0):.1%}", "count": f"{found.held_out:,}"}
    parts = [wording.say(f"drivers_score_{unit}", **figures)]
    if found.confirmed:
        parts += [wording.say("drivers_weak")] * (found.explained < WEAK) + [
            wording.say("drivers_not_cause")
        ]
    return wording.say("gap").join(parts)

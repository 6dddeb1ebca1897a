"""Follow-ups worth a button. Each is one that the vocabulary understands."""

from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.present.levels import sum_offers
from steward.agent.tasks.intent import Field, Intent
from steward.agent.wording.wording import Wording


def next_questions(wording: Wording, intent: Intent) -> tuple[str, ...]:
    if not intent.measures or intent.across:
        return ()
    definitions, offers = wording.definitions, sum_offers(wording, intent)
    parts = [part for measure in intent.measures for part in definitions.aggregates(measure)]
    is_dated = all(own_time(Compilation(wording), part) for part in parts)
    is_plain = not (intent.compare or intent.grain or intent.share)
    if is_plain and intent.period and intent.period.length:
        offers.append(wording.say("next_compare"))
    elif is_plain and is_dated and not intent.groups:
        offers.append(wording.say("next_trend"))
    if not intent.groups:
        preferred = definitions.metric(intent.measures[0]).explain_by
        names = preferred or [dimension.name for dimension in wording.view.dimensions()]
        for field in (Field(name=name) for name in names if wording.view.dimension(name)):
            is_used = any(definitions.same(field, condition.field) for condition in intent.filters)
            reads = definitions.dimension(field).reads
            # Naming a column outside those read could keep the answer out of its channel.
            is_cited = wording.scope.question.channel == "" or all(
                r.column in wording.sources().get(r.table, ()) for r in reads
            )
            if (
                is_cited
                and not is_used
                and all(definitions.reaches(p.table or "", field) for p in parts)
            ):
                offers.append(wording.say("next_split", field=wording.field(field)))
                break
    return tuple(offers)

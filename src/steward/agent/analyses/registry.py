"""Every analysis, in the order in which they are offered a message."""

from steward.agent.analyses.anomaly.analysis import ANOMALIES
from steward.agent.analyses.attribution.analysis import EXPLAIN
from steward.agent.analyses.cohort.analysis import COHORT
from steward.agent.analyses.drivers.analysis import DRIVERS
from steward.agent.analyses.experiment.analysis import EXPERIMENT
from steward.agent.analyses.forecast.analysis import FORECAST
from steward.agent.analyses.funnel.analysis import FUNNEL
from steward.agent.analyses.handler import Handler
from steward.agent.analyses.query.analysis import QUERY
from steward.agent.analyses.sql import SQL
from steward.agent.analyses.tiers.analysis import TIERS

# The query comes last: it takes what no other reader has claimed, or says why it cannot.
ANALYSES: tuple[Handler, ...] = (
    EXPERIMENT,
    ANOMALIES,
    FORECAST,
    EXPLAIN,
    DRIVERS,
    FUNNEL,
    COHORT,
    TIERS,
    SQL,
    QUERY,
)

"""What /metrics reports. No label holds a person, a channel or any text."""

from prometheus_client import CollectorRegistry, Counter, Histogram


class Metrics:
    def __init__(self) -> None:
        registry = self.registry = CollectorRegistry()
        self.acknowledgement = Histogram(
            "steward_acknowledgement_seconds",
            "Time to authenticate, store and acknowledge a request.",
            ["platform", "status"],
            registry=registry,
        )
        self.events = Counter(
            "steward_events",
            "Events received: stored, duplicate or throttled.",
            ["platform", "outcome"],
            registry=registry,
        )
        self.answers = Counter(
            "steward_answers",
            "Answers delivered.",
            ["platform", "status", "delivery"],
            registry=registry,
        )
        self.failures = Counter(
            "steward_event_failures",
            "Attempts at an event that failed: retried or abandoned.",
            ["platform", "outcome"],
            registry=registry,
        )

"""The tiers. Each entity is in the first whose rule its scores meet."""

HIGH = 4  # of 1 to 5: at least three fifths of the others are strictly lower

RULES = {
    "champions": f"r >= {HIGH} AND f >= {HIGH} AND m >= {HIGH}",
    "loyal": f"r >= 3 AND f >= {HIGH}",
    "big_spenders": f"r >= 3 AND m >= {HIGH}",
    "recent": f"r >= {HIGH}",
    "cooling": "r = 3",
    "at_risk": f"f >= {HIGH} OR m >= {HIGH}",
    "dormant": "r < 3",
}

"""What funnels, cohorts and tiers share: all three follow one entity's rows over time."""

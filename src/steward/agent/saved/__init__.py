"""What dashboards, digests and alerts share: questions that are kept and asked again."""

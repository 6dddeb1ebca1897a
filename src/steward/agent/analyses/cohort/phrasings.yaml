order: 81
patterns:
  retention:
    - '.*\b(?:cohorts?|retention|retain(?:ed|ing)?)\b.*'
    - '.*\b(?:come|comes|came|coming) back\b.*'
    - '.*(?:留存|同期群|队列分析|次[日周月]复购).*'

order: 81
need_mention: [retention]
patterns:
  short:
    - '(?:\w+ ){0,2}(?:cohorts|retention)(?: (?:by|for|in) .{1,30})?|\w{0,8}留存率?'
  retention:
    - '.*\b(?:cohorts?|retention|retain(?:ed|ing)?)\b.*'
    - '.*\b(?:come|comes|came|coming) back\b.*'
    - '.*(?:留存|同期群|队列分析|次[日周月]复购).*'

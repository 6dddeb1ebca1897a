order: 80
need_mention: [funnel, between]
patterns:
  short:
    - '(?:\w+ ){0,2}funnel(?: (?:by|for|in|from) .{1,60})?|\w{0,12}漏斗'
  funnel:
    - '.*(?:\bfunnels?\b|漏斗).*'
    - '.*\bwhere\b.*\b(?:drop(?:ping)?|fall(?:ing)?)[- ]?(?:off|out)\b.*'
    - '.*哪一?个?(?:步骤?|环节)(?:流失|掉).*'
  # Claimed only if it names two steps.
  between:
    - '.*\b(?:conversions?|convert(?:ed|s)?|drop[- ]?offs?|(?:go|goes|went) on to)\b.*'
    - '.*转化.*'

order: 80
patterns:
  funnel:
    - '.*(?:\bfunnels?\b|漏斗).*'
    - '.*\bwhere\b.*\b(?:drop(?:ping)?|fall(?:ing)?)[- ]?(?:off|out)\b.*'
    - '.*哪一?个?(?:步骤?|环节)(?:流失|掉).*'
  # Claimed only if it names two steps.
  between:
    - '.*\b(?:conversions?|convert(?:ed|s)?|drop[- ]?offs?)\b.*'
    - '.*转化.*'

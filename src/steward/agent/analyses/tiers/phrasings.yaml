order: 82
patterns:
  tiers:
    - '.*(?:(?<![a-z])rfm(?![a-z])|\btier(?:s|ing)?\b|\brecency,? frequency\b).*'
    - '.*\b(?:(?:customer|user|client) segment(?:s|ation)?|segment (?:our |the |my )?(?:customers|users|clients))\b.*'
    - '.*(?:分层|(?:客户|用户|顾客|会员)(?:价值)?(?:分群|分级|细分|层级)).*'
  repeat:
    - '.*\b(?:(?:repurchase|repeat(?:[- ](?:purchase|order|customer))?) rates?|(?:buy|bought|order|ordered|purchased?) (?:again|more than once))\b.*'
    - '.*复购率.*'

order: 82
need_mention: [tiers, repeat]
patterns:
  short:
    - '(?:\w+ ){0,2}(?:rfm|tiers)(?: (?:by|for|in) .{1,30})?|\w{0,8}分层'
  tiers:
    - '.*(?:(?<![a-z])rfm(?![a-z])|\btier(?:s|ing)\b|\b(?:by|per|each|every) (?:\w+ )?tier\b|\brecency,? frequency\b).*'
    - '.*\b(?:(?:customer|user|client) segment(?:s|ation)?|segment (?:our |the |my )?(?:customers|users|clients))\b.*'
    - '.*(?:分层|(?:客户|用户|顾客|会员)(?:价值)?(?:分群|分级|细分|层级)).*'
  repeat:
    - '.*\b(?:(?:repurchase|repeat(?:[- ](?:purchase|order|customer))?) rates?|(?:buy|bought|order|ordered|purchased?) (?:again|more than once))\b.*'
    - '.*复购率.*'

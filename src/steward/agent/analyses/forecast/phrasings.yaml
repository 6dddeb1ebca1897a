order: 44
patterns:
  forecast:
    - >-
      (?!.*\b(?:why|how come)\b).*\b(?:forecast(?:s|ed|ing)?|predict(?:ed|ions?)?|project(?:ed|ions?)|extrapolate|outlook for|on (?:track|pace) (?:for|to))\b.*
    - '(?:(?:please|can you|could you) )*project\b.+\b(?:next|coming|ahead)\b.*'
    - >-
      (?:what|how|where)\b.*\b(?:will|expect(?:ed)?|going to|likely)\b.*\b(?:next|coming|tomorrow|rest of|end of|this (?:week|month|quarter|year))\b.*
    - '(?:expected|estimated?)\b.+\b(?:next|coming|tomorrow)\b.*'
    - '(?!.*(?:为什么|为何|原因)).*(?:预测|预估|预计|(?:未来|接下来|下个?[周月]|下个?季度|明[天年]).*(?:会|将)).*'
# A question is claimed only if one of these is not a name or a value in the catalog.
asking: >-
  \b(?:forecast(?:s|ed|ing)?|predict(?:ed|ions?)?|project(?:ed|ions?)?|extrapolate|outlook|on (?:track|pace) (?:for|to)|will|(?:should |can )?(?:we |i )?expect(?:ed)?|going to|likely|estimated?)\b|预测值?|预估|预计|将?会|将
# What lies ahead, which the parser's dates do not cover. `count` and `unit` are read from them.
ahead:
  - '\b(?:(?:the )?(?:next|coming|upcoming|following)\s+|for\s+)(?P<count>\d+|[a-z]+)[ -](?P<unit>day|week|month|quarter|year)s?\b(?: ahead)?'
  - '\b(?P<count>\d+|[a-z]+)[ -](?P<unit>day|week|month|quarter|year)s?(?: (?:ahead|out|forward)\b|(?= forecast))'
  - '\bthe (?:next|coming|upcoming) (?P<count>)(?P<unit>day|week|month|quarter|year)\b'
  - '(?:未来|接下来|今后|往后|之后)的?\s*(?P<count>\d+|[一二两三四五六七八九十]+)\s*个?(?P<unit>天|日|周|星期|月|季度|年)'
next:
  - '\b(?:next|coming|upcoming) (?P<unit>day|week|month|quarter|year)(?:[''’]s)?\b'
  - '下一?个?(?P<unit>周|星期|月|季度)份?|明(?P<also>天|年)'
  - '\btomorrow(?:[''’]s)?\b'
rest:
  - '\b(?:(?:by|until|till|to|through) )?(?:the )?(?:rest|remainder|end) of (?:the |this )?(?P<unit>week|month|quarter|year)\b'
  - '\b(?:(?:by|until|till|to|through) )?(?P<unit>month|quarter|year)[ -]end\b'
  - '到?(?:本|这个?|今)?(?P<unit>周|月|季度|年)(?:底|剩余时间|剩下的时间)'
model: '(?:\b(?:with|using|use|by) (?:an? |the )?|使?用\s*)(?P<model>prophet|lstm|ets|xgboost|(?:gradient )?boosting|seasonal naive)(?: model|模型)?'
spare: >-
  \b(?:(?:with|and) (?:an? |the )?(?:80% )?(?:confidence |prediction )?(?:intervals?|ranges?|bands?)|future|look like|(?<!that )have|end up|reach|hit|where|how(?! m)|run|build|create)\b|未来|接下来|达到|能|大概|大约|走势|趋势|有多少|多少

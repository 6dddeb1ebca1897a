# Regular expressions for the words that funnels, cohorts and tiers read themselves.
# What they leave goes to the parser, which must account for all of it.
people: >-
  \b(?:customer|user|client|buyer|shopper|purchaser|member|subscriber|guest|visitor|player|patient|donor|account|person)s?\b|\bpeople\b|客户|用户|顾客|会员|买家|访客
filler: >-
  \b(?:how many|analy[sz]is|analy[sz]e|build|create|draw|run|perform|table|matrix|heat ?map|summary|overview|looks?|looking|like|how|many|well|good|where|what|who|which|using)\b|分析|一下|做一?个?|画一?个?|怎么样|如何|情况|进行|报告|模型|哪些|有多少|[对把给做图表]
id_words: '\s*\b(?:unique|id|uid|uuid|key)\b'
split: '(?:\b(?:by|per|each|every|across)\s+(?:the\s+)?|(?:按照?|各个?|每一?个?|不同)\s*)$'
based_on: '(?:\b(?:by|based on|using|in terms of|on)\s+(?:the\s+|total\s+)?|(?:按照?|基于|根据)\s*)$'

funnel: >-
  \b(?:sales\s+)?(?:conversion\s+)?funnels?(?:\s+(?:conversion(?:\s+rates?)?|drop[- ]?offs?|steps))?\b:?|\bconversions?(?:\s+rates?)?\b|\bconvert(?:ed|s)?\b|\b(?:what\s+)?(?:percent|percentage|share|proportion)\s+of\b(?=.*\bon to\b)|\b(?:(?:people|users|they)\s+)?(?:drop(?:ped|ping)?|fall(?:ing)?)[- ]?(?:offs?|out)\b|(?:销售)?(?:转化)?漏斗:?|转化率?|(?:用户)?在?哪一?个?(?:步骤?|环节)(?:流失|掉)(?:最多|最严重)?
funnel_itself: 'funnel|漏斗'
window: >-
  (?:\b(?:with|using)\s+(?:an?\s+)?)?\b(?P<a>\d+|one|two|three|seven)[- ](?P<a_unit>minute|hour|day|week)s?\s+(?:conversion\s+|time\s+)?window\b|\b(?:within|(?:with\s+)?(?:an?\s+)?window\s+of)\s+(?P<b>\d+|an?|one|two|three|seven)\s*(?P<b_unit>minute|min|hour|day|week)s?\b|(?<![近去前\d])(?:在|窗口期?为?)?(?P<c>\d+|[一两三七])\s*个?(?P<c_unit>分钟|小时|天|日|周)(?:之?内|以内|的?窗口期?)|(?P<none>\b(?:with(?:out)?\s+)?(?:no|any)\s+(?:time\s+limit|window)\b|不限时间?)
counts: {a: 1, an: 1, one: 1, two: 2, three: 3, seven: 7, 一: 1, 两: 2, 三: 3, 七: 7, 次: 1, next: 1}
units: {min: minute, 分钟: minute, 小时: hour, 天: day, 日: day, 周: week, 月: month, d: day}
any_order: '\bin any order\b|\bunordered\b|不限顺序|任意顺序'
onward: '(?:\b(?:(?:go|goes|went) on to|to|then|and then|through)\b|-+>|=>|[→>]|再?到|至|然后|再)'
span: '\b(?:to|through)\b|到|至'
joining: '(?:\band\b|[,、和])'
first_step: '(?:\b(?:from|steps?|of|for|that|who)\b:?|从)\s*$'
# Words in a column's name that say it is a date, and not which step it dates.
date_words: '^(?:at|on|date|time|timestamp|datetime|ts|dt|day|utc)$'
not_a_step: >-
  estimat|expect|\bdue\b|limit|deadline|plan|schedul|promis|requir|birth|updat|modif|expir|valid|delet|cancel|load|sync|预计|计划|截止|更新
plain_column: 'type|name|kind|类型|名称'
step_column: '\b(?:event|step|stage|action|activity|page|screen)s?\b|事件|步骤|行为'

cohort: >-
  \b(?:by|per)\s+(?=\w+ly\s+cohort)|(?:\b(?:by|per|for each|each|across)\s+)?(?:\b(?:acquisition|first[- ](?:order|purchase|visit))\s+)?\bcohorts?\b|\bretention(?:\s+(?:rates?|curves?))?\b|\bretain(?:ed|ing)?\b|\b(?:come|comes|came|coming)\s+back\b|(?:按|各)?(?:同期群|队列)|留存(?:率|曲线)?|复购率?
cohort_filler: >-
  \b(?:acquisition|first[- ](?:order|purchase|visit))(?=\s+(?:day|week|month|quarter|year))|\bof\s+(?:their\s+)?(?:acquisition|first[- ](?:order|purchase|visit))\b|\bnew\b|\bmonth[- ](?:over|on)[- ]month\b|首[购单次]|新
age: >-
  \b(?:(?:in|at|on|after)\s+)?(?P<a_unit>day|week|month|d(?=\d))[- ]?(?P<a>\d{1,3})\b|(?<!last )(?<!past )(?<!\d)\b(?P<b>\d{1,3}|next)[- ](?P<b_unit>day|week|month)(?=\s+(?:\w+\s+)?retention)|\bafter\s+(?P<d>\d{1,3}|an?|one|two|three)\s+(?P<d_unit>day|week|month)s?\b|(?<![近去前年\d])第?(?P<c>\d{1,3}(?!月)|[次七三])个?(?P<c_unit>[日天周月])(?=的?(?:留存|复购))
before_start: '(?:\b(?:from|since|after)\s+|从\s*)$'
after_start: '\s*(?:(?:day|week|month|quarter|year)\b|cohort|[日周月年]|季度|后|同期群)'

tiers: >-
  \brfm(?:\s+(?:segmentation|segments?|scores?|scoring|tiers?|groups?))?(?![a-z])|rfm|\b(?:value\s+)?(?:tiers?|tiering|segmentation)\b|(?<=customer )segments?\b|(?<=user )segments?\b|\bsegment(?=\s+(?:our|the|my|customers|users|clients)\b)|\brecency,?\s+frequency,?\s+(?:and\s+)?(?:monetary(?:\s+value)?|spend|value)\b|(?:价值)?(?:分层|分群|分级|细分|层级)
repeat: >-
  \b(?:(?:what\s+)?(?:share|percentage|percent|proportion)\s+of\b|(?:repurchase|repeat(?:[- ](?:purchase|order))?)\s+rates?|(?:buy|bought|order|ordered|purchased?)\s+(?:again|more than once|twice or more)|repeat)\b|复购率
tiers_filler: >-
  \b(?:(?:key|main)\s+(?:metrics|figures)|kpis|put|sort|into|tracking|group|split|divide|in\s+each|s)\b|(?:关键|核心|主要)指标

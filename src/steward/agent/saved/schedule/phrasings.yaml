order: 10
need_mention: [digest, maybe_alert]
patterns:
  list:
    - >-
      (?:(?:please|can you|could you) )*(?:(?:list|show|see|what are)(?: me)? )?(?:(?:all|my|the|active|current) )*(?:(?:digests|alerts|schedules|subscriptions|scheduled reports)(?:, | and | or )?)+
    - '(?:what|which) (?:(?:digests|alerts|schedules|subscriptions|scheduled reports)(?:, | and | or )?)+ (?:do i have|have i set|are (?:set|active))(?: set)?(?: up)?'
    - '(?:请|帮我)*(?:列出|查看|显示)?(?:我的|我都?有(?:哪些|什么))?(?:所有|全部)?的?(?:(?:提醒|告警|预警|订阅|定时报告|定时任务|定时推送)[和与、]?)+(?:列表|有哪些)?'
  stop:
    - '(?:(?:please|can you|could you) )*(?:stop|cancel|delete|remove|turn off|disable|end) (?P<which>.*\b(?:digests?|alerts?|schedules?|scheduled reports?)\b.*)'
    - '(?:(?:please|can you|could you) )*(?:stop (?:sending|posting|telling|alerting|notifying)|unsubscribe)\b(?P<which>.*)'
    - '(?:请|帮我)*(?:停止|取消|删除|删掉|关闭|关掉|停掉|不要再|别再)(?P<which>.*(?:提醒|告警|预警|订阅|定时|推送|日报|周报|月报|给我发).*)'
    - '(?:请|帮我)*退订(?P<which>.*)'
  alert:
    - >-
      (?:(?:please|can you|could you) )*(?:(?:alert|notify|warn|ping|message|dm) (?:me|us|this channel|the channel)(?: here)?|post(?: here| in this channel)|(?:send (?:me|us) |(?:set(?: up)?|create|add|make|i want) )?an alert(?: here)?(?: for)?|alert) (?:when(?:ever)?|if|as soon as|on|about|for) (?P<condition>.+)
    - '(?:when(?:ever)?|if) (?P<condition>.+?),? (?:please )?(?:(?:tell|alert|notify|warn|ping|message) (?:me|us|this channel)|let (?:me|us) know)(?: here)?'
    - '(?:请|帮我)*(?:每当|当|如果|要是|一旦|若)?(?P<condition>.+?)(?:的时候|的话|时)?,?就?请?(?:在(?:这里|群里|本群|频道里))?(?:提醒|通知)(?:我们?|大家)(?:一下)?'
    - '(?:请|帮我)*(?:每当|当|如果|要是|一旦|若)(?P<condition>.+?)(?:的时候|的话|时)?,?就?请?(?:告诉我们?|告警|报警)'
    - '(?P<condition>.+?)(?:的时候|的话|时|就),?请?(?:告诉我们?|告警|报警)'
  maybe_alert:
    - '(?:(?:please|can you|could you) )*(?:tell (?:me|us|this channel)|let (?:me|us) know)(?: here)? (?:when(?:ever)?|if|as soon as) (?P<condition>.+)'
  digest:
    - '(?=.*\b(?:every|each|daily|weekly|monthly|hourly|quarterly|once a|weekdays|\w+days)\b).*\b(?:send|post|dm|message|deliver|push|give|show|tell|digest|report|subscribe|schedule)\b.*'
    - '(?=.*(?:每|工作日|[日周月]报)).*(?:发|推送|告诉我|汇报|订阅).*'

# § is the phrase that says on which days.
parts:
  digest:
    - >-
      (?:please )?§,? ?(?:(?:please|can you|could you) )*(?:(?:send|post|dm|message|deliver|push)(?: me| us)?|(?:give|show|tell) (?:me|us)) (?:an? (?:digest|report|summary|update) (?:of|on|with|for) )?(?P<what>[^§]+)
    - >-
      (?:(?:please|can you|could you) )*(?:send|post|dm|message|deliver|push|subscribe me to|schedule)(?: me| us)?(?: an? (?:digest|report|summary|update) (?:of|on|with|for))? (?P<what>[^§]+?)(?: to (?:me|us))?,?(?<!\bfor)(?<!\bby)(?<!\bof)(?<!\bin) §(?:,? please)?
    - >-
      (?:(?:please|can you|could you) )*(?:(?:(?:send|post|dm|give)(?: me| us)?|set up|create|make|schedule|subscribe me to|i want) (?:an? |the )?|an? )?§ (?:digest|report|summary|update) (?:of|on|with|for) (?P<what>[^§]+)
    - '(?:请|帮我|麻烦)*§,?(?:都|定时|自动|请)*(?:给(?:我们?|大家)(?:发送|发|推送)|(?:发送|发|推送)给?(?:我们?|大家)|告诉我们?|推送|发送|汇报|发(?=一))(?:一[下份次])?(?P<what>[^§的][^§]*)'
    - '(?:请|帮我|麻烦)*§,?(?:都|定时|自动|请)*[把将](?P<what>[^§]+?)(?:发送|发|推送)(?:给?(?:我们?|大家))?'
    - '(?:请|帮我|麻烦)*[把将](?P<what>[^§]+?)§(?:发送|发|推送)(?:给?(?:我们?|大家))?'
    - '(?:请|帮我|麻烦)*订阅(?P<what>[^§]+?)的?§'
  unsupported:
    - '\b(?:hourly|quarterly|(?:every|each) (?:hour|minute|quarter|year|fortnight|(?:other|second|\d+|two|three|four) \w+))\b'
    - '每隔?(?:[\d两二三四五六]+个?(?:小时|分钟|天|周|月)|个?(?:小时|分钟|季度|年))'
  monthly:
    - '\bon the (?:(?P<day>\d{1,2})(?:st|nd|rd|th)|first|(?P<last>last))(?: day)? of (?:every|each) month\b'
    - '\b(?:(?:every|each|once a) month|monthly)(?: on (?:the|day) (?:(?P<day>\d{1,2})(?:st|nd|rd|th)?|first|(?P<last>last day)))?\b'
    - '每个?月的?(?:(?P<day>\d{1,2}|[一二三四五六七八九十]{1,3})[号日]|初|(?P<last>底|末|最后一天))?(?:早上|上午|中午|下午|晚上)?|月报'
  weekly:
    - >-
      \b(?:(?:(?:every|each|once a) week|weekly) on|every|each|on(?= \w+days)) (?P<days>(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?s?\b(?:(?:, and|,| and) (?=mon|tue|wed|thu|fri|sat|sun))?)+)(?: (?:morning|afternoon|evening|night)s?)?
    - '\b(?:(?:every|each|once a) week|weekly)\b'
    - '每个?(?:周|星期|礼拜)(?P<days>(?:[、和,]?(?:周|星期|礼拜)?[一二三四五六日天])*)(?:早上|上午|中午|下午|晚上)?|周报'
  working_days: ['\b(?:(?:every|each) (?:weekday|work(?:ing)? ?day|business day)(?: (?:morning|afternoon|evening))?|on weekdays)\b', '每?个?工作日(?:早上|上午|中午|下午|晚上)?']
  daily: ['\b(?:(?:every|each|once a) (?:day|morning|afternoon|evening|night)|daily)\b', '每[天日](?:早上|早晨|上午|中午|下午|晚上)?|每[早晚]|日报']
  day_names: ['mon|一', 'tue|二', 'wed|三', 'thu|四', 'fri|五', 'sat|六', 'sun|[日天]']
  time:
    - ' ?\bat (?:noon\b|(?P<hour>\d{1,2})(?:[:.](?P<minute>\d\d))?(?: ?(?:(?P<am>a\.?m)|(?P<pm>p\.?m)|o''clock))?\b)'
    - ' ?\b(?P<hour>\d{1,2})(?:[:.](?P<minute>\d\d))? ?(?:(?P<am>am)|(?P<pm>pm))\b'
    - '(?:早上|早晨|上午|中午|下午|晚上|凌晨)?(?P<hour>\d{1,2}|[零一二两三四五六七八九十]{1,3})(?:点钟?|:(?=\d\d))(?:(?P<half>半)|(?P<minute>\d{1,2})分?|整)?'
  morning: ['\bmornings?\b|早上|早晨|上午|凌晨']
  noon: ['中午']
  afternoon: ['\bafternoons?\b|下午']
  evening: ['(?:every|each|day) (?:evening|night)|晚上|每晚']
  here: [' (?:here|(?:to|in|into) (?:this|the) channel)\b', '[在到](?:这里|群里|本群|这个群|(?:这个|本)?频道里?)']
  us: ['\b(?:send|tell|alert|notify|warn|ping|let|give|show|to) (?:us|this channel|the channel)\b|\bpost\b|(?:给|提醒|通知|告诉)(?:我们|大家)']
  this: ['(?:this|that|it)(?: (?:chart|table|question|answer|one|report))?|这个?|那个|它|这[张个份](?:图表?|问题|报告)']

  # An alert's tests. All but the first are followed by a number.
  unusual:
    - '\b(?:(?:looks?|is|are|seems?|gets?|becomes?|behaves?) )?(?:unusual(?:ly)?(?! (?:high|low))|odd(?:ly)?|abnormal|anomalous|strange|weird|out of the ordinary|anomal(?:y|ies))\b|\b(?:looks?|seems?) (?:off|wrong)\b'
    - '(?:出现|发生|有|看起来)?(?:异常(?![高低])|反常|不正常|异动)(?:波动)?'
  falls: ['\b(?:drops?|falls?|declines?|decreases?|dips?|(?:is|are|go|goes) down)(?: by)?(?: more than| over| at least)? ', '(?:下降|下跌|下滑|减少|降低|跌幅|降幅)了?(?:超过|达到|大于)?']
  rises: ['\b(?:rises?|grows?|increases?|jumps?|(?:is|are|go|goes) up)(?: by)?(?: more than| at least)? ', '(?:上升|上涨|增长|增加|涨幅|增幅)了?(?:超过|达到|大于)?']
  moves: ['\b(?:changes?|moves?|swings?)(?: by)?(?: more than| over| at least)? ', '(?:变化|变动|波动)了?(?:超过|达到|大于)?']
  at_most: ['(?:\b(?:(?:is|are) at most|(?:falls?|drops?) to)|<=|≤) ?[£€¥]?', '(?:不超过|不高于|小于等于|降到|跌到)[£€¥]?']
  at_least: ['(?:\b(?:(?:is|are) at least|reach(?:es)?|hits?)|>=|≥) ?[£€¥]?', '(?:不低于|不少于|大于等于|达到)[£€¥]?']
  below: ['(?:\b(?:(?:falls?|drops?|go(?:es)?|dips?|gets?|is|are) )?(?:below|under|(?:less|fewer|lower) than)|<) ?[£€¥]?', '(?:低于|少于|小于|跌破|不足|不到)[£€¥]?']
  above: ['(?:\b(?:(?:(?:rises?|climbs?|go(?:es)?|gets?|is|are) )?(?:above|over|(?:more|greater|higher) than)|exceeds?|tops?|pass(?:es)?)|>) ?[£€¥]?', '(?:高于|多于|大于|超过|突破)[£€¥]?']
  counter: ['[单个笔人次件元块]?(?:以上|以下)?(?: or (?:more|less|fewer)\b)?']
  day_on_day: ['day[ -](?:over|on)[ -]day|(?:previous day|day before)|环比|前一天']
  per_day: ['\b(?:(?:in |on )?(?:a|any|one)(?: single)?|per|each|every) day\b|\bdaily\b|\bday[ -](?:over|on)[ -]day\b|\b(?:from|vs|against) the (?:previous day|day before)\b|/ ?day\b', '(?:[每单当][天日]|一天|比前一天|日(?=环比)|^日(?!期|活|本))的?']
  per_week: ['\b(?:(?:in )?(?:a|any|one)(?: single)?|per|each|every) week\b|\bweekly\b|\bweek[ -](?:over|on)[ -]week\b|/ ?week\b', '(?:[每单当一]周|周(?=环比)|^周)的?']
  per_month: ['\b(?:(?:in )?(?:a|any|one)(?: single)?|per|each|every) month\b|\bmonthly\b|\bmonth[ -](?:over|on)[ -]month\b|/ ?month\b', '(?:[每单当]个?月|一个月|月(?=环比)|^月)的?']
  spare: ['\b(?:ever|anything|something|there (?:is|are)|happens?(?: to| with)?)\b|环比']
  past: ['\b(?:was|were|did|looked|fell|dropped|went|rose|exceeded|reached)\b']

  digest_noun: ['\b(?:digests?|reports?)\b|定时报告|推送|[日周月]报']
  alert_noun: ['\balerts?\b|提醒|告警|预警']
  all: ['\b(?:all|everything)\b|所有|全部']
  mine: ['\b(?:my|i)\b|我']
  stop_spare:
    - >-
      \b(?:digests?|alerts?|schedules?|scheduled|reports?|all|everything|my|the|this|that|me|us|from|for|of|about|on|and|number|please|when)\b|定时报告|定时任务|定时|推送|[日周月]报|提醒|告警|预警|订阅|所有|全部|给我发|我的|这个|关于|[的第号个和我了]
  stop_this: ['(?:stop|cancel|delete|undo)(?: (?:it|this|that))?|(?:停止|取消|删除|撤销)(?:它|这个)?']

order: 50
patterns:
  why:
    - >-
      (?P<before>)(?:which|what) (?!(?:is|was|are|were|has|have|factors?)\b)(?P<by>.+?) (?:caused|drove|explains?|contributed(?: most)? to|accounts? for|(?:is|are|was|were) (?:behind|driving|causing|responsible for)) (?P<after>.*)
    - '(?P<before>)是?哪[个些](?P<by>.+?)(?:导致|造成|引起)了?(?P<after>.*)'
    - '(?P<before>.*?)\b(?:why|how come)\b(?P<after>.*)'
    - >-
      (?P<before>.*?)\bwhat(?:'s|’s| is| was| has| are| were| factors?)?\s+(?:caused|causing|drove|driven|driving|explains|behind|led to|made|contributed(?: most)? to|accounts for)\b(?P<after>.*)
    - >-
      (?P<before>.*?)\b(?:explain|diagnose|decompose|analy[sz]e(?= the (?:change|drop|decline|fall|rise|increase|decrease|growth)\b)|attribute|attribution (?:of|for)|(?:root[ -])?causes? (?:analysis )?(?:of|for)|reasons? (?:for|behind))\b(?P<after>.*)
    - '(?P<before>.*?)(?:为什么|为何|为啥|怎么(?!样|办|了|回事)|是?什么(?:原因|因素)?(?:导致|造成|引起)了?)(?P<after>.*)'
    - '(?P<before>.*?)(?:的?(?:主要|根本)?原因(?:是什么|分析|有哪些|在哪里?)?|的?归因(?:分析)?)(?P<after>.*)'
  happened:
    - >-
      (?P<before>.*?)\bwhat(?:'s|’s| is| has)? (?:happened|happening|going on|changed|went wrong|wrong) (?:to|with|in)\b(?P<after>.*)
    - '(?P<before>.*?)(?:怎么了|是?怎么回事|发生了什么|出了什么问题)(?P<after>.*)'
# A `why` is claimed only if it has one of these, or is a bare "why?" after an answer.
directions:
  down: >-
    \b(?:(?:go|goes|going|gone|went|come|came) down|drop(?:s|ped|ping)?(?: off)?|fall(?:s|en|ing)?|fell|declin(?:e|es|ed|ing)|decreas(?:e|es|ed|ing)|dip(?:s|ped)?|shr[aiu]nk(?:ing)?|slump(?:ed)?|plunged?|plummet(?:ed)?|tank(?:ed)?|crash(?:ed)?|collapsed?|los(?:e|ing|t)|slow(?:ed|ing)|slowdown|weak(?:er)?|down|low(?:er)?|fewer)\b|下降|下跌|下滑|降低|减少|变少|变低|走低|暴跌|大跌|偏低|[跌降掉少低](?=了)|(?<=[这那]么)[低少]|更?[低少]\s*$
  up: >-
    \b(?:(?:go|goes|going|gone|went|shoot|shot) up|ris(?:e|es|en|ing)|rose|increas(?:e|es|ed|ing)|gr[oe]w(?:s|n|ing|th)?|jump(?:s|ed)?|spik(?:e|es|ed)|surged?|climb(?:ed|ing)?|soar(?:ed)?|up|high(?:er)?)\b|上升|上涨|增长|增加|提高|提升|升高|变多|变高|走高|暴涨|大涨|激增|偏高|[涨升多高](?=了)|(?<=[这那]么)[高多]|更?[高多]\s*$
  any: >-
    \b(?:chang(?:e|es|ed|ing)|mov(?:e|ed|ement)|shift(?:ed)?|differ(?:ent|ence)?|swing|worsen(?:ed)?|improved?|(?:get |got )?(?:worse|better)|bad|poor|good|flat)\b|变化|变动|波动|变差|变好|恶化|(?<=[这那]么)[差好]
# "Why didn't it grow" assumes neither direction.
denied: >-
  \b(?:did|does|is|has|have|was|were|are)n['’]t\b|\bnot(?= (?:grow|ris|go|increas|improv))|没有?(?=增长|上升|提升)
# How much it changed is computed, so what the question says of that is not needed.
size: '(?:\bby\s+)?(?:about |around )?\d+(?:\.\d+)?\s*(?:%|percent\b)'
emphasis: >-
  \b(?:so much|so|such|sharply|sharp|suddenly|sudden|significantly|a lot|keep|recently|lately)\b|[这那]么多?|大幅|突然|明显|分析一?下?|解释一?下?|会|近期|最近(?![的 ]*[\d一二两三四五六七八九十半几])
# The rows of the answer before.
reference: >-
  \b(?:(?:for|in|among|of|within) )?(?:this|that|these|those|the same) (?:group|segment|cohort|slice|users|people|ones)s?\b|\b(?:for|among) (?:them|(?:these|those) (?!(?:day|week|month|year)s\b)[a-z]+)\b|[这那该][个些一类批]?(?:群体|人群|用户群?|客户群?|细分|群组|部分)的?

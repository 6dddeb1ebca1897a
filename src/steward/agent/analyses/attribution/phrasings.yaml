order: 50
patterns:
  why:
    - '(?P<before>.*?)\b(?:why|how come)\b(?P<after>.*)'
    - >-
      (?P<before>.*?)\bwhat(?:'s|’s| is| was| has| are| were)?\s+(?:caused|causing|drove|driven|driving|explains|behind|led to|made|contributed(?: most)? to|accounts for)\b(?P<after>.*)
    - >-
      (?P<before>.*?)\b(?:explain|diagnose|attribute|attribution (?:of|for)|(?:root[ -])?causes? (?:analysis )?(?:of|for)|reasons? (?:for|behind))\b(?P<after>.*)
    - '(?P<before>.*?)(?:为什么|为何|为啥|怎么(?!样|办)|是?什么(?:原因|因素)?(?:导致|造成|引起)了?)(?P<after>.*)'
    - '(?P<before>.*?)(?:的?(?:主要|根本)?原因(?:是什么|分析|有哪些|在哪里?)?|的?归因(?:分析)?|是怎么回事)(?P<after>.*)'
# A question is claimed only if it has one of these, or is a bare "why?" after an answer.
directions:
  down: >-
    \b(?:(?:go|goes|going|gone|went|come|came) down|drop(?:s|ped|ping)?(?: off)?|fall(?:s|en|ing)?|fell|declin(?:e|es|ed|ing)|decreas(?:e|es|ed|ing)|dip(?:s|ped)?|shr[aiu]nk(?:ing)?|slump(?:ed)?|plunged?|plummet(?:ed)?|tank(?:ed)?|crash(?:ed)?|collapsed?|down|low(?:er)?|fewer)\b|下降|下跌|下滑|降低|减少|变少|变低|走低|暴跌|大跌|偏低|[跌降掉少低](?=了)|(?<=[这那]么)[低少]
  up: >-
    \b(?:(?:go|goes|going|gone|went|shoot|shot) up|ris(?:e|es|en|ing)|rose|increas(?:e|es|ed|ing)|gr[oe]w(?:s|n|ing|th)?|jump(?:s|ed)?|spik(?:e|es|ed)|surged?|climb(?:ed|ing)?|soar(?:ed)?|up|high(?:er)?)\b|上升|上涨|增长|增加|提高|提升|升高|变多|变高|走高|暴涨|大涨|激增|偏高|[涨升多高](?=了)|(?<=[这那]么)[高多]
  any: >-
    \b(?:chang(?:e|es|ed|ing)|mov(?:e|ed|ement)|shift(?:ed)?|differ(?:ent|ence)?|swing|worsen(?:ed)?|improved?|(?:get |got )?(?:worse|better))\b|变化|变动|波动|变差|变好
# How much it changed is computed, so what the question says of that is not needed.
emphasis: >-
  (?:\bby\s+)?(?:about |around )?\d+(?:\.\d+)?\s*(?:%|percent\b)|\b(?:so much|so|such|sharply|sharp|suddenly|sudden|significantly|a lot|keep)\b|[这那]么多?|大幅|突然|明显|分析一?下?|解释一?下?|会

order: 42
patterns:
  find:
    - >-
      (?!.*\b(?:why|how come)\b).*\b(?:anomal(?:y|ies|ous)|unusual(?:ly)?|outliers?|abnormal(?:ly|ity|ities)?|irregularities|atypical|out of the ordinary|(?:any(?:thing)?|something|looks?|seems?) (?:odd|weird|strange|unexpected|off)|(?:odd|weird|strange|unexpected) (?:days|weeks|months|spikes?|dips?|drops?)|(?:any|find|show|detect|spot)(?: me)?(?: sudden| big)? (?:spikes|dips)|spikes (?:and|or) (?:dips|drops))\b.*
    - '(?:is|are|was|were|do|does|did)\b.+\bnormal\b.*'
    - '(?!.*(?:为什么|为何|原因)).*(?:异常|反常|不正常|不寻常|离群|异动|正常吗|是否正常).*'
# A question is claimed only if one of these is not a name or a value in the catalog.
asking: >-
  \b(?:anomal(?:y|ies|ous)|unusual|outliers?|(?:ab)?normal(?:ity|ities)?|irregularities|atypical|out of the ordinary|odd|weird|strange|unexpected|off|spikes?|dips?|(?:unusually|abnormally)(?: (?:high|low|large|small|busy|quiet|good|bad)(?: (?:or|and) \w+)?)?)\b|(?:异常|反常|不寻常|不?正常|离群|异动)(?:波动|[值点高低])?
# "Unusual weeks" and "which weeks" set the step.
steps:
  day: '(?:\b(?:which|what|any|the)\s+|(?<=\s\s)|^\s+)(?:days|dates)\b|\b(?:which|what) day\b|哪[些几一]?(?:天|日期|日子)|(?<=\s)的?(?:日期|日子|天)'
  week: '(?:\b(?:which|what|any|the)\s+|(?<=\s\s)|^\s+)weeks\b|\b(?:which|what) week\b|哪[些几一]?周|(?<=\s)的?周'
  month: '(?:\b(?:which|what|any|the)\s+|(?<=\s\s)|^\s+)months\b|\b(?:which|what) month\b|哪[些几]?个?月份?|(?<=\s)的?月份'
lately: '\b(?:lately|recently|recent|right now|at the moment)\b|最近(?![\d一二两三四五六七八九十半几])|近期|近来'
spare: >-
  \b(?:(?:is|are|was|were) there|(?:have|has) there been|any(?:thing)?|something|some|detect(?:ion|ed)?|spot|identify|flag|scan|look(?:s|ed)?(?: for)?|seem(?:s|ed)?|see|notice|happen(?:ed|ing)?|going on|about|activity|behaviou?r|patterns?|values?|points?|movements?|changes?|sudden|big|when|whether|if|run|(?:(?:and|or)\s+)?drops?|(?<=\s\s)(?:and|or)(?=\s\s))\b|有没有|是否有?|有无|有什么|有哪些|哪些|存在|出现过?|发现|检测|检查|识别|找出|找一?下?|分析|什么时候|有

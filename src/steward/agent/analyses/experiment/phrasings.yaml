order: 40
patterns:
  read:
    - '.*(?:(?<![a-z])a ?/ ?b(?![a-z])|\b(?:ab|a-b|split)[ -]?test|\bexperiments?\b|\bstatistically significant|\bsample[ -]ratio|\bsrm\b).*'
    - '.*(?:ab ?测试|实验|试验|是否显著|显著吗|显著差异|显著性).*'
  # These are claimed only if they name a variant or an experiment.
  compare:
    - '(?!.*\bwhy\b).*\b(?:significant(?:ly)?|test|variants?|better|worse|wins?|won|winner|beats?|outperform(?:s|ed)?|(?:up)?lift|improved?|hurt|effect|impact)\b.*'
    - '(?:did|does)\b.*\b(?:increase|decrease|raise|reduce|lower|change|affect|help)\b.*'
    - '(?!.*(?:为什么|原因)).*(?:显著|更好|更差|胜出|效果|提升了|提高了|降低了).*'
need_mention: [compare]
spare: >-
  (?<![a-z])a ?/ ?b(?:[ -]?test(?:s|ing)?)?(?![a-z])|\b(?:(?:ab|a-b|split)[ -]?test(?:s|ing)?|experiments?|test|results?|outcomes?|analy[sz]e|analysis|evaluate|summari[sz]e|summary|read(?:out)?|run|(?:statistically )?significan(?:t(?:ly)?|ce)|sample[ -]ratio(?: mismatch)?|srm|p[ -]values?|confidence intervals?|power|differen(?:ces?|t)|differs?|variants?|versions?|groups?|arms?|better|worse|wins?|won|winner|winning|beats?|outperform(?:s|ed)?|perform(?:s|ed|ing)?|(?:up)?lift|improved?s?|hurts?|help(?:s|ed)?|increased?|decreased?|raised?|reduced?|(?:higher|lower)(?! than \d)|changed?|affect(?:s|ed)?|effects?|impact|work(?:ed)?|go(?:ing)?|went|turn out|should|ship|whether|if|any|how(?! m)|(?<!more )(?<!less )than(?! \d)|rates?|about|using|say|tell us)\b|ab ?测试|测试|实验|试验|结果|分析|评估|是否有?|有没有|有|显著性?|差异|差别|更好|更差|胜出|效果|影响|提升|提高|降低|哪个|哪一?组|版本|率|对(?![比照])
# What the column that holds the variants, and its control, tend to be called.
variant_names: [variant, variation, version, arm, treatment, group, bucket, cell, condition, 组, 版 本]
test_names: [test, ab, experiment, exp, treatment, assigned, assignment, is, 实, 分, 测]
control_names: [control, ctrl, baseline, holdout, original, old, default, a, "0", "false", 对 照 组, 对 照]
control_before: '(?:\b(?:control|baseline)(?: group)?\s*(?:is|was|=|:)?|对照组?\s*[是为:]|以)\s*$'
control_after: '^\s*(?:(?:as|is|being) (?:the )?(?:control|baseline)\b|\(control\)|作?[为是]对照组?)'
control_against: '(?:\b(?:than|against|over|beats?|outperforms?|compared (?:to|with))|(?<![对相])比)\s*$'
# "Day-7 retention" may be a column called retention_7.
day_first: '\b(?:(?P<a>\d+)[ -]day|day[ -]?(?P<b>\d+)|d(?P<c>\d+))\s+(?P<name>[a-z]+)\b'

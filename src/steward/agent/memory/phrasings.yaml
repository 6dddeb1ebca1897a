# How documents and speakers state what a person would type as a correction.
parts:
  # Only words that cannot narrow or date what follows.
  opening:
    - '^(?:[-*•◦▪–] |\(?\d{1,2}[.)] |(?:important|decision|agreed|policy|(?:new )?rule(?: \d+)?|fyi): |(?:so|and|ok|okay|now|also|then|well|remember|note|reminder|going forward|from now on|as a rule|by definition|in all reports)\b[,:]? (?:that )?|(?:所以|另外|注意|规则|今后|从现在起)[,:]?)+'
  exclusion:
    - '(?:we |always |please )*(?:exclude|leave out|omit|ignore|remove) (?P<what>.+?) (?:from|in|when (?:we )?(?:report|calculat|comput|count)\w*) (?P<subject>.+)'
    - '(?:we |please )*(?:do not|don.t|never) (?:count|include) (?P<what>.+?) (?:in|as|towards?) (?P<subject>.+)'
    - '(?P<what>.+?) (?:is|are|must be|should be)(?: always)? (?:excluded from|left out of|omitted from|not (?:included in|counted (?:in|as|towards?)|part of)) (?P<subject>.+)'
    - '(?P<what>.+?) (?:do not|does not|don.t|doesn.t|never) counts? (?:in|as|towards?) (?P<subject>.+)'
    - '(?P<subject>.+?)(?: always)? (?:excludes?|leaves? out|omits?|ignores?|(?:does not|do not|doesn.t|don.t|never) (?:includes?|counts?)) (?P<what>.+)'
    - '(?P<what>.+?)不(?:计入|算作|算入)(?P<subject>.+)'
    - '(?P<subject>.+?)(?:不含|不包括|不包含|排除|剔除)(?P<what>.+)'
  limit:
    - '(?P<subject>.+?) (?:only (?:includes?|counts?|covers?)|(?:includes?|counts?|covers?) only) (?P<what>.+)'
    - 'only (?P<what>.+?) (?:counts?|(?:is|are) (?:counted|included)) (?:in|as|towards?) (?P<subject>.+)'
    - '(?P<subject>.+?)[只仅](?:算|计入|包括|包含|统计)(?P<what>.+)'
  meaning:
    - '(?P<name>.+?) (?:is|are) defined as (?P<meaning>.+)'
    - 'we define (?P<name>.+?) as (?P<meaning>.+)'
    - '(?P<name>[^:|=]+?)(?: is| are|:| \|| =| [–—-]) (?P<meaning>.+ (?:excluding|without|except|leaving out|not counting) .+)'
    - '(?P<name>.+?)的?定义[为是](?P<meaning>.+)'

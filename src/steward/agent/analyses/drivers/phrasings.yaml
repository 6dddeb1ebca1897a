order: 55 # after attribution, which takes "what is driving the drop?"
patterns:
  of:
    - >-
      .*?\b(?:what|which)(?: (?:factors?|things?|variables?|features?|columns?|attributes?|metrics?))?(?:'s|’s| is| are)?(?: (?:most|best|really|mostly|mainly|strongly|most strongly))? (?:drives?|driving|influenc(?:es?|ing)|affect(?:s|ing)?|impact(?:s|ing)?|predicts?|determines?|explains?|correlates? with|correlated with|associated with|related to|linked to|matters?(?: most)? (?:for|to))\b(?P<target>.*?)(?:\b(?:the )?most)?
    - >-
      .*?\b(?:(?:drivers?|predictors|determinants) (?:of|for|behind)|factors (?:of|behind|affecting|influencing|driving|that (?:drive|affect|influence))|(?:drivers?|shap|feature importance)(?: analysis| values)? (?:of|for|on)|feature importances? (?:of|for))\b(?P<target>.*)
    - '.*?(?:什么|哪些)(?:因素|指标|变量)?(?:最|在|会)?(?:影响|决定|驱动)着?了?(?P<target>.*)'
    - '.*?(?:影响|决定|驱动)(?P<target>.+?)的(?:主要|关键)?(?:因素|变量).*'
    - '(?:请|帮我|分析一?下?)*(?P<target>.+?)(?:的(?:主要|关键)?(?:驱动|影响)因素|[与和跟](?:什么|哪些因素)(?:有关|相关)|受(?:什么|哪些)(?:因素)?的?影响).*'
    - >-
      (?:how(?: much)? )?(?:does|do) (?P<named>.+?) (?:affect|influence|drive|impact|predict|matter (?:for|to)) (?P<target>.+)
    - '(?:how )?(?:is|are|does|do) (?P<target>.+?) (?:correlated? with|related? to|associated with|linked to|depend on) (?P<named>.+)'
    - '.*?\b(?:impact|effect|influence) of (?P<named>.+?) on (?P<target>.+)'
    - '.*?\b(?:correlation|relationship|association) between (?P<named>.+?) and (?P<target>.+)'
    - '(?P<named>.+?)对(?P<target>.+?)(?:有没有|有|的)(?:什么|多大)?影响.*'
    - '(?P<named>.+?)(?:是否|会不会|会|如何)影响(?P<target>.+)'
    - '(?P<named>.+?)[与和跟](?P<target>.+?)(?:的相关性|的关系|有关系?吗|相关吗|是否相关).*'
  # These could as well be about a table of drivers.
  after:
    - '(?:(?:show|find)(?: me)? )?(?P<target>.+?) (?:drivers|driver analysis)'
need_mention: [after]
spare: '\b(?:high(?:er)?|low(?:er)?|good|bad|whether)(?! than)\b|高低'
# With one of these, it is a change that is asked about.
change: '\b(?:drop|fall|decline|decrease|dip|rise|increase|growth|jump|spike|change)\b|下降|下跌|下滑|上升|上涨|增长|变化'
# A question is claimed only if one of these is not a name or a value in the catalog.
asking: >-
  \b(?:driv(?:es?|ers?|ing)|influenc\w+|affect\w*|impact\w*|effect|predict\w*|determin\w+|explains?|correlat\w+|associat\w+|relat\w+|linked|matters?|depend|factors|shap|importances?)\b|影响|决定|驱动|有关|相关|关系

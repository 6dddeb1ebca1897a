order: 4
need_mention: [maybe]
patterns:
  list:
    - '(?:(?:please|can you|could you) )*(?:(?:list|show|see|what are)(?: me)? )?(?:(?:all|my|the|our|saved|shared) )*recipes'
    - '(?:what|which) (?:saved )?recipes (?:do (?:i|we) have|are there|exist|are available|can i (?:run|use|see))'
    - '(?:请|帮我)*(?:列出|查看|显示|我?们?都?有(?:哪些|什么))(?:我的|我们的|所有|全部)*的?配方|(?:我的)?配方(?:列表|有哪些)?'
  save:
    - '(?:(?:please|can you|could you|now|and) )*(?:save|keep|turn|make) (?:this|that|it)(?: (?:question|answer|analysis))? (?:as|into) (?:a |the )?(?:new )?recipe\b[,:]?(?: (?:called|named|as)\b)?(?P<name>.*?)(?:,? please)?'
    - '(?:please )?save (?:as (?:a )?)?recipe\b[,:]?(?: (?:called|named|as)\b)?(?P<name>.*)'
    - '(?:请|帮我)*(?:[把将](?:这个|它|此|这)(?:问题|分析)?)?(?:保存|存)[为成](?:一个)?配方[,:]?(?:名为|叫做?|命名为)?(?P<name>.*)'
  add:
    - '(?:(?:please|can you|could you|also|now|and) )*add (?:this|that|it) to (?:the |my )?recipe (?P<name>.+)'
    - '(?:(?:please|can you|could you|also|now|and) )*add (?:this|that|it) to (?:the |my )?(?P<name>.+) recipe'
    - '(?:请|帮我)*(?:[把将](?:这个|它))?(?:添加|加入|加)[到进入]?配方(?P<name>.+)'
  delete:
    - '(?:please )?(?:delete|remove) (?:the |my )?recipe (?P<name>.+)'
    - '(?:please )?(?:delete|remove) (?:the |my )?(?P<name>.+) recipe'
    - '(?:请|帮我)*(?:删除|删掉)配方(?P<name>.+)'
  show:
    - '(?:please )?(?:show|describe|explain)(?: me)? (?:the |my )?recipe (?P<name>(?!by\b).+)'
    - '(?:请|帮我)*(?:查看|显示)配方(?P<name>.+)'
  run:
    - '(?:(?:please|can you|could you) )*(?:run|use) (?:the |my |our )?recipe\b:? (?P<name>.+)'
    - '(?:(?:please|can you|could you) )*(?:run|use) (?:the |my |our )?(?P<name>.+ recipe\b.*)'
    - '(?:请|帮我)*(?:运行|执行|使用)配方(?P<name>.+)'
  # Claimed only if a recipe has that name.
  maybe:
    - '(?:(?:please|can you|could you) )*run (?:the |my |our )?(?P<name>.+)'
    - '(?:请|帮我)*(?:运行|执行)(?P<name>.+)'

order: 20
need_mention: [named]
need_thread: [edit]
patterns:
  list:
    - '(?:(?:please|can you|could you) )*(?:(?:list|show|find|see|what are)(?: me)? )?(?:(?:all|my|the|our|saved) )*dashboards'
    - '(?:what|which) (?:saved )?dashboards (?:do (?:i|we) have|are there|exist|are (?:saved|available)|can i (?:see|open)|have i (?:made|saved))'
    - '(?:请|帮我)*(?:(?:列出|查看|显示)?(?:我的|我们的)?(?:所有|全部)的?|列出(?:我的)?|我的|我?们?都?有(?:哪些|什么))(?:看板|仪表[盘板])(?:列表|有哪些)?|(?:看板|仪表[盘板])(?:列表|有哪些)'
  create:
    - >-
      (?:(?:please|can you|could you|can i|let's) )*(?:(?:make|create|build|set up|generate|design|start|put together|give|show|get|have|i want|i need|i(?:'d|’d| would) like)(?: me| us)? )?(?:an? (?:new )?|new )(?P<topic>(?:(?!\b(?:to|from|on)\b).){0,60}?) ?dashboard\b(?:,? (?:for|of|about|on|from|out of)\b)?(?P<subject>.*)
    - '(?:(?:make|create|build) )?dashboard (?:for|of|about|on)\b(?P<subject>.*)'
    - '(?:make|create|build) dashboard\b(?P<subject>.*)'
    - '(?:save|turn|make) (?P<topic>this|that) (?:as|into) a (?:new )?dashboard\b(?P<subject>.*)'
    - >-
      (?:请|帮我|给我|为我|麻烦)*(?:(?:做|创建|新建|建立|建|生成|搭建|制作)(?:一?[个张份])?|(?:我[想需]?要|来)一?[个张份])新?的?(?:关于|针对)?(?P<topic>.*?)的?(?:数据)?(?:看板|仪表[盘板])(?P<subject>.*)
    - '(?:请|帮我)*(?:为|给|针对|把)(?P<topic>.+?)(?:做|创建|新建|建|生成|搭建|制作|保存)[成为]?(?:一?[个张份])?(?:看板|仪表[盘板])(?P<subject>.*)'
  use:
    - >-
      (?:(?:please|can you|could you) )*(?:show|open|view|display|find|pull up|bring up|refresh|export|download|send|give|get|delete|remove|drop|add|put|pin|rename|call|filter|limit|set|change|switch|save|copy|clear|where is)\b.*\bdashboard\b.*
    - '(?:请|帮我)*(?:打开|查看|显示|看一?下|刷新|导出|下载|删除|删掉|复制|把|将|在|给|从|往).*(?:看板|仪表[盘板]).*'
  named:
    - '.*(?:\bdashboard\b|看板|仪表[盘板]).*'
  # Read by `follow_up`. They stand here so that they need no mention in a channel's thread.
  edit:
    - '(?:add (?!me\b|us\b|him\b|her\b|them\b)|remove |rename it |filter |save it as |(?:export|refresh|delete) it\b).*'
    - '(?:添加|加上|去掉|改名为|重命名为|另存为).+'

# § is the dashboard, with its name if it was named.
parts:
  noun: ['\bdashboard\b(?: (?:called|named)\b)?|的?(?:看板|仪表[盘板])']
  last_noun: ['(?<=.)(?: dashboard|看板|仪表[盘板])$']
  around_mark: ['(?:\b(?:the|my|our|this|that) |我的|我们的|这个|那个|该)?["“「'']?§["”」'']?']
  show:
    - >-
      (?:(?:please|can you|could you) )*(?:(?:show|open|view|display|find|pull up|bring up|refresh|export|download|send|give|get|where is)(?: me)? )?§(?: again)?(?: (?:as|to) (?:an? )?(?:html|file|html file))?(?:,? please)?
    - '(?:(?:please|can you|could you) )*(?:(?:show|open|view|display|export)(?: me)? )?§,? (?P<what>(?:for|in|over|since|from|only|last|this) .+)'
    - '(?:refresh|export|download|reload)(?: it)?(?: (?:as|to) (?:an? )?(?:html|file|html file))?|(?:show|open) it(?: again)?'
    - '(?:请|帮我)*(?:(?:打开|查看|显示|看一?下|刷新|导出|下载)?§|(?:把§)?(?:刷新|导出|下载))(?:一下)?(?:[为成]? ?html ?(?:文件)?)?'
  delete:
    - '(?:(?:please|can you|could you) )*(?:(?:delete|remove|drop) §|delete it)'
    - '(?:请|帮我)*(?:(?:删除|删掉)[§它]|把[§它](?:删除|删掉|删了))'
  copy:
    - '(?:please )?(?:save|copy) (?:a copy|it|§)(?: as (?P<what>.+))?'
    - '(?:把?§)?(?:另存为|保存为)(?P<what>.+)|复制§'
  add:
    - '(?:(?:please|can you|could you|also|and) )*(?:add|put|pin|include) (?P<what>[^§]+?)(?: (?:to|on|in|onto) (?:§|it))?(?:,? (?:too|as well|please))?'
    - '(?:请|帮我)*(?:把|将)(?P<what>[^§]+?)(?:添加|加入|加|放)[到进入]?§[里中上]?'
    - '(?:请|帮我)*(?:[在给往]?§[里中上]?)?再?(?:添加|加上|加入|增加|加)(?:一?[个张])?(?P<what>[^§]+?)(?:到§[里中上]?)?'
  remove:
    - '(?:(?:please|can you|could you|also|and) )*(?:remove|drop|delete|take out|get rid of|clear) (?P<what>[^§]+?)(?: (?:from|on|of|in) (?:§|it))?'
    - '(?:请|帮我)*(?:[从在]§[里中上]?)?(?:去掉|删除|删掉|移除|清除|取消)(?:§[里中上]?的)?(?P<what>[^§]+)'
    - '(?:请|帮我)*(?:把|将)(?:§[里中上]?的)?(?P<what>[^§]+?)(?:从§[里中上]?)?(?:去掉|删除|删掉|移除)'
  rename:
    - '(?:(?:please|can you|could you) )*(?:rename(?: §| it)?(?: to| as)?|(?:call|name) (?:§|it)) (?P<what>.+)'
    - '(?:请|帮我)*(?:[把将]?[§它])?(?:改名为|改名叫|重命名为|命名为|更名为)(?P<what>.+)'
  narrow:
    - '(?:please )?(?:set|change|switch) (?:the )?(?:period|dates|date range|time range|filter)(?: (?:of|on|for) §)? to (?P<what>[^§]+)'
    - '(?:please )?(?:(?:filter|limit)(?: §| it)?(?: to| by| on| for)?|(?:set|change|switch)(?: §| it)? to) (?P<what>[^§]+)'
    - '(?:请|帮我)*(?:[把将]?§的?)?[把将]?(?:时间范围|时间|日期|周期)?(?:改为|改成|换成|设为|筛选为?|过滤为?)(?P<what>[^§]+)'
    - '§(?P<what>只[^§]+)'
  called:
    - '[, ]*(?:and )?\b(?:called|named|titled|call it|name it)\b:? (?P<name>["“].+?["”]|.+?(?=$|,|:| (?:with|for|showing|tracking|that)\b))(?: for\b)?'
    - ',?(?:名字?[叫为是]|叫做?|命名为)(?P<name>[^,:]+)'
  separator:
    - >-
      (?:[,;:、]|\band\b|以及|[和与及]|(?P<with>\bwith\b)|(?P<showing>\b(?:(?:that|which|to) (?:track|show)s?|tracking|showing|monitoring|covering)\b|用来|用于|追踪|跟踪|监控|展示|包括(?<!不包括)|包含(?<!不包含)))(?:\s*(?:[,;:、]|\band\b))*
  key_metrics:
    - "(?:each|every) (?P<each>.+?)(?:'s|’s) (?:(?:key|main|core) (?:metrics|figures|numbers)|kpis)"
    - '(?:(?:the|their|our) )?(?:(?:key|main|core) (?:metrics|figures|numbers)|kpis) (?:by|per|(?:for|of|in) (?:each|every)) (?P<each>.+)'
    - '(?:各个?|每一?个?)(?P<each>.+?)的?(?:关键|核心|主要)指标'
    - '(?:(?:the|their|our|its) )?(?:(?:key|main|core) (?:metrics|figures|numbers)|\bkpis?\b|\boverview\b)|的?(?:(?:关键|核心|主要)指标|概览|总览)'
  this: ['(?:this|that|it)(?: (?:chart|table|question|answer|one))?|这个?|那个|它|这[张个](?:图表?|问题)']
  tile:
    - '(?:an? |the )?(?:tile|chart|kpi|card|table|graph) (?:for|of|with|showing|on) (?P<what>.+)'
    - '(?:an? |the )?(?P<what>.+?) (?:tile|chart|kpi|card|table|graph|breakdown)'
    - '(?P<what>.+?)的?(?:图表|卡片|图)'
  filters: ['(?:the |all |all the )?filters?|(?:所有|全部)?的?(?:筛选|过滤)(?:条件)?']
  numbered: ['(?:tiles? |charts? |number )?[#第]?(?P<numbers>\d{1,3}(?:(?:,| and|、|和) ?\d{1,3})*)[个项块]?(?:图表|卡片|图)?']
  number: ['\d+']

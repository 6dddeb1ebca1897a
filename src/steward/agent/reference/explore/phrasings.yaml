order: 5
need_mention: [where, have]
patterns:
  tables:
    - '(?:in )?(?:which|what) (?:tables?|views?|datasets?|columns?) (?:has|have|holds?|contains?|stores?|keeps?|tracks?|records?|covers?|mentions?|(?:is|are)(?: there)? (?:about|for|on)|(?:should|do|can) (?:i|we) (?:use|query|look at) for|(?:can|do|would) i find) (?P<topic>.{1,200})'
    - '(?:which|what) (?:tables?|views?) (?:is|are) (?P<topic>.{1,200}?) (?:stored |kept )?in'
    - '(?:is there|are there|do we have) (?:a|any) tables? (?:about|for|of|on|with) (?P<topic>.{1,200})'
    - '(?:find|search(?: for)?|list|show(?: me)?) (?:the |a )?tables? (?:about|for|on|with) (?P<topic>.{1,200})'
    - '(?:请问)?哪(?:一?[个张]|些|几[个张])(?:数据)?(?:表|字段|列)[里中]?(?:有|包含|存储?|存放|保存|记录|是关于)[了着]?(?P<topic>.{1,100})'
    - '(?:请问)?(?P<topic>.{1,100}?)(?:存储?|保存|记录|放)?在哪(?:一?[个张]|些|几[个张])(?:数据)?(?:表|字段)[里中]?'
    - '(?:有没有|查找|搜索|有哪些)(?:关于)?(?P<topic>.{1,100}?)(?:相关)?的(?:数据)?表'
  where:
    - 'where (?:is|are) (?P<topic>.{1,200}?) (?:data|table|stored|kept|recorded)'
    - 'where (?:can|do|would) i find (?P<topic>.{1,200})'
    - '(?:在)?哪里(?:能|可以)?(?:找到|查到)(?P<topic>.{1,100})'
  ask:
    - 'what (?:else )?(?:questions? )?(?:can|could|should) (?:i|we) ask(?: you)? (?:about|on|regarding) (?P<topic>.{1,200})'
    - 'what (?:do you know|can you tell me|(?:data|metrics) (?:do (?:we|you) have|(?:is|are) there)) (?:about|on|for) (?P<topic>.{1,200})'
    - '(?:关于|对于)(?P<topic>.{1,100}?)[,\s]*我?(?:能|可以)问你?(?:些?什么|哪些)(?:问题)?'
    - '我?(?:能|可以)问你?(?:些?什么|哪些)(?:关于|有关)(?P<topic>.{1,100}?)(?:的问题)?'
    - '(?P<topic>.{1,100}?)方面[,\s]*我?(?:能|可以)问你?(?:些?什么|哪些)(?:问题)?'
  have:
    - 'do (?:we|you) have (?:any )?(?:data|information) (?:about|on|for) (?P<topic>.{1,200})'
  help:
    - 'what (?:else |(?:kinds? of )?questions? )?(?:can|could|should) (?:i|we) ask(?: you)?(?: about| here)?'
    - 'what (?:data|metrics) (?:do (?:we|you) have|(?:is|are) there|can i see)'
    - '我?(?:能|可以)问你?(?:些?什么|哪些)(?:问题)?'
  list:
    - '(?:which|what) tables (?:are there|exist|do (?:we|you|i) have|can i (?:see|use|query))|(?:list|show)(?: me)?(?: the| all| my)? tables'
    - '(?:都)?有哪些(?:数据)?表|列出(?:所有)?(?:数据)?表'

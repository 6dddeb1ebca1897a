order: 6
need_mention: [define, owner, term, lineage, history, cookbook]
# Each is claimed only if the catalog knows the topic.
patterns:
  history:
    - '(?:show (?:me )?)?(?:the )?(?:ingredient|(?:definition|correction) history (?:of|for)) (?P<topic>.+)'
    - '(?:show (?:me )?)?(?:the )?history of the (?P<topic>.+) (?:definition|metric)'
    - '(?:how|when) (?:has|did|was) the definition of (?P<topic>.+) changed?'
    - '(?P<topic>.+?)的?(?:定义|口径)的?(?:历史|变更记录|变更历史|有过?哪些变[化更])'
  cookbook:
    - '(?:(?:list|show|open)(?: me)? )?(?:(?:all|the|our) )*cookbooks(?P<topic>)'
    - '(?:(?:show|open)(?: me)? )?(?:the |our )?cookbook (?:for |of |on )?(?P<topic>.+)'
    - '(?:(?:show|open)(?: me)? )?(?:the |our )?(?P<topic>.+) cookbook'
    - 'who (?:knows|can i ask|should i ask|is the expert) (?:about|on|for) (?P<topic>.+)'
    - '(?:查看|打开|列出)?(?P<topic>.*?)的?领域手册'
  lineage:
    - 'where does (?P<topic>.+ (?:table|column|metric|field)|\w+[._][\w.]+) come from'  # not: where do sales come from
    - '(?:(?:show|what is|what.s)(?: me)? )?(?:the )?lineage (?:of|for) (?P<topic>.+)'
    - '(?P<topic>.+?)的(?:数据)?血缘(?:是什么)?'
  owner:
    - 'who (?:owns|is the owner of) (?P<topic>.+)'
    - '(?P<topic>.+?)(?:由?谁负责|的负责人是谁)'
  define:
    - '(?:how|where) (?:do|does|did|should) (?:the |our )?\w+ (?:define|calculate|compute) (?P<topic>.+)'
    - '(?:how|where) (?:is|are) (?P<topic>.+) (?:defined|calculated|computed)'
    - '(?:what(?:.s| is| are) )?(?:our |the )?(?:official )?definitions? (?:of|for) (?P<topic>.+)'
    - 'what(?:.s| is) (?:our|the) (?P<topic>.+) definition'
    - 'what do (?:we|you) mean by (?P<topic>.+)'
    - 'what (?:does|do) (?P<topic>.+) (?:mean|stand for)'
    - '(?:please )?define (?P<topic>.+)'
    - 'what is (?P<topic>.+ table) for'
    - '(?:请问)?(?:我们|公司)?是?(?:如何|怎么|怎样)(?:定义|计算)(?P<topic>.+?)的?呢?'
    - '(?:请问)?(?:我们的?)?(?P<topic>.+?)(?:是?(?:如何|怎么|怎样)(?:定义|计算|算)的?|的(?:定义|口径)(?:是什么|是啥)?|是什么意思|指的?是?什么)呢?'
  # These may also ask for a figure, so only the glossary answers them.
  term:
    - 'what(?:.s| is| are) (?P<topic>.+)'
    - '(?:请问)?什么(?:是|叫)(?P<topic>.+)'
    - '(?:请问)?(?P<topic>.+?)是什么'

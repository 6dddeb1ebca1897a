order: 5
need_mention: [about, define, maybe, unknown]
patterns:
  about:
    - 'what (?:do|does|did) (?:the |our )?(?:docs?|documents?|documentation|handbook|wiki|recordings?|slides) say (?:about|on|regarding) (?P<topic>.+)'
    - '(?:search|look in|check) (?:the |our )?(?:docs|documents|documentation|handbook|wiki) for (?P<topic>.+)'
    - '(?:文档|手册|资料|录音|录像)[里中]?是?(?:怎么|如何|怎样)(?:说|写|规定)(?P<topic>.+?)的?'
    - '(?:文档|手册|资料)[里中]?(?:关于|对)(?P<topic>.+?)是?(?:怎么说的?|说了什么|有什么规定)'
    - '在?(?:文档|手册|资料)[里中](?:搜索|查找|查)(?P<topic>.+)'
  define:
    - '(?:how|where) (?:do|does|did|should) (?:the |our )?\w+ define (?P<topic>.+)'
    - '(?:how|where) (?:is|are) (?P<topic>.+) defined'
    - '(?:what(?:.s| is| are) )?(?:our |the )?(?:official )?definitions? (?:of|for) (?P<topic>.+)'
    - 'what(?:.s| is) (?:our|the) (?P<topic>.+) definition'
    - 'what do (?:we|you) mean by (?P<topic>.+)'
    - 'what (?:does|do) (?P<topic>.+) (?:mean|stand for)'
    - '(?:please )?define (?P<topic>(?:(?! as ).)+)'
    - '(?:请问)?(?:我们|公司)?是?(?:如何|怎么|怎样)定义(?P<topic>.+?)的?呢?'
    - '(?:请问)?(?:我们的?)?(?P<topic>.+?)(?:是?(?:如何|怎么|怎样)定义的?|的(?:定义|口径)(?:是什么|是啥)?|是什么意思|指的?是?什么)呢?'
  # These may also ask for figures, so they are claimed only if the topic has a definition.
  maybe:
    - 'how (?:do|does|should) (?:the |our )?\w+ (?:calculate|compute|measure|count) (?P<topic>.+)'
    - 'how (?:is|are) (?P<topic>.+) (?:calculated|computed|measured|counted)'
    - 'what counts as (?P<topic>.+)'
    - '(?:我们)?是?(?:如何|怎么|怎样)(?:计算|算|统计)(?P<topic>.+?)的?'
    - '(?P<topic>.+?)是?(?:如何|怎么|怎样)(?:计算|算|统计)的?'
  # And these only if the catalog does not know the words either.
  unknown:
    - 'what(?:.s| is| are) (?P<topic>.+)'
    - '(?:请问)?什么(?:是|叫)(?P<topic>.+)'
    - '(?:请问)?(?P<topic>.+?)是什么'
parts:
  # A sentence that gives the meaning of `term`, surest first.
  definition:
    - '.*?(?:\bdefines?|\bcounts?|\bcalls?|\bconsiders?) (?P<term>.{1,60}?) (?:as|when|if) .+'
    - '(?P<term>.{1,60}?)(?: (?:is|are) (?:defined|calculated|computed|measured|counted)| means?| refers? to| stands for|:| =| [–—|-]) .+'
    - '(?P<term>.{1,30}?)(?:是指|指的是|的?定义[为是]|即|[:：]|=).+'
  description:
    - '(?P<term>.{1,60}?) (?:is|are|happens|occurs|excludes?|includes?|counts?|covers?|should|must|when|if) .+'
    - '(?P<term>.{1,30}?)(?:是|指|为|不含|包括).+'

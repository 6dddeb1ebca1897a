# See en.grammar.yaml for what each section means.
words:
  filler: 的, 吗, 吧, 啊, 呀, 请, 请问, 麻烦, 一下, 谢谢, 你好

  opening: 帮我, 帮忙, 给我, 告诉我, 我们, 我想, 我要, 我想知道, 想知道
  reckon: 看, 看看, 看下, 查, 查询, 查看, 查下, 统计, 计算, 汇总, 来看, 进行统计, 进行汇总
  closing: 是多少, 为多少, 是什么, 怎么样, 如何, 了, 汇总, 统计
  figures: 情况, 数据
  classifier: 个, 名, 位, 家, 条, 笔, 种, 项, 款, 元
  after_date: 期间, 之间, 份
  this: 这些
  last_word: 呢, 也

  whole: 一共, 总共, 共, 整体, 总体
  split: 划分, 分组, 拆分, 细分
  show: 显示, 展示
  list: 列出, 列表, 明细, 详情, 清单, 有哪些, 是哪些, 都有哪些
  lists_groups: 有哪些, 是哪些, 都有哪些
  prep: 在, 来自, 于, 中, 里, 内, 其中, 从
  with: 有, 拥有
  is: 是, 为, 等于
  and: 和, 与, 及, 以及, 、, 跟, 且, 并且, 还有
  or: 或, 或者
  by: 按, 按照, 根据, 分, 不同
  each: 各, 各个, 每, 每个, 每一个, 每种
  separately: 分别, 各自, 分布
  which: 哪个, 哪些, 哪, 哪一个, 哪几个, 是哪个
  per: 每, 每个
  several: 哪些, 哪几个, 几个
  only: 只看, 只要, 仅, 只, 仅看, 只算, 仅限
  all: 所有, 全部
  not: 不含, 不包括, 不包含, 除了, 除, 排除, 去掉, 剔除, 除去, 不是, 非, 不算, 不在, 没有, 不要, 不等于, 不再, 不活跃
  not_after: 以外, 之外, 除外, 外
  denies: 不是, 不在, 没有, 不等于
  prefix: 非
  missing: 为空, 缺失
  lacking: 没有
  sum: 总, 总计, 合计
  sum_after: 总和, 总额, 之和, 合计, 总计
  avg: 平均
  avg_after: 平均值, 均值
  median_after: 中位数
  max_after: 最大值
  min_after: 最小值
  count: 多少, 有多少, 几个, 有几个
  count_after: 数, 数量, 个数, 总数, 数目
  optional: 多少, 有多少, 几个
  top: 前, 排名前, 排前
  bottom: 后, 倒数, 排名后
  high: 最高, 最多, 最大, 最好, 增长最快, 增长最多
  low: 最低, 最少, 最小, 最差, 增长最慢, 下降最快, 下降最多
  newest: 最新, 最近
  oldest: 最早
  ranked: 排名, 排序, 排行
  descending: 从高到低, 降序, 从大到小
  ascending: 从低到高, 升序, 从小到大
  gt: 超过, 大于, 高于, 多于
  gte: 至少, 不低于, 不少于, 大于等于, 不小于
  lt: 低于, 小于, 少于, 不足, 不到
  lte: 不超过, 至多, 不高于, 小于等于, 不大于
  gte_after: 以上, 及以上
  lte_after: 以下, 及以下
  from: 从
  until: 到, 至, 截至, 截止到
  since: 自, 自从
  since_after: 以来, 至今, 起, 开始
  so_far: 至今, 以来
  after_after: 之后, 以后
  before_after: 之前, 以前
  share: 占比, 比例, 份额, 百分比, 比重, 所占比例
  versus: 对比, 相比, 比, 较, 比较
  compare: 对比, 相比, 比较
  change: 变化, 增长, 增长率, 增幅, 变动, 增长最快, 增长最多, 增长最慢, 下降最快, 下降最多
  rate: 增长最快, 增长最慢, 下降最快
  target: 对比目标, 与目标对比, 和目标对比, 与目标相比, 目标完成率, 目标达成率, 目标完成情况, 对比预算
  fiscal: 财, 财务, 财政
  but: 但, 但是
  active: 活跃
  running: 累计
  trend: 趋势, 走势
  day: 天, 日, 日期
  week: 周, 星期
  month: 月, 月份
  quarter: 季度, 季
  year: 年, 年份
  per_day: 每天, 每日, 逐日
  per_week: 每周, 逐周
  per_month: 每月, 月度, 逐月
  per_quarter: 每季度
  per_year: 每年, 年度, 逐年
  again: 那, 那么, 呢, 换成, 改成, 改为, 改
  also: 再, 也, 加上
  plus: 还有, 以及
  next: 再, 和, 与, 及, 跟
  write: 删除, 删掉, 清空, 修改, 更新, 插入, 写入, 移除, 授权
  yes: 是, 是的, 对, 好, 好的, 可以
  help: 帮助, 你能做什么, 我能问什么, 我可以问什么

clause_openers: 为什么
levels: 价, 率, 分, 龄, 均, 余
ahead: 预计, 计划, 到期, 截止
given_back: 已退款, 已退货, 退款, 退货
relationships: 订阅, 合同, 会籍
stamps: 更新, 修改
to_date: 至今
lines: 明细
table_prefixes: 表
codes: 号, 码
states: 状态
no_plural: 员工
flags: 是, 否
own_verbs: {}

numbers: {0: 零, 1: 一, 2: "二, 两", 3: 三, 4: 四, 5: 五, 6: 六, 7: 七, 8: 八, 9: 九}
multipliers: {10: 十, 100: 百, 1000: 千, 10000: 万, 100000: 十万, 1000000: 百万, 10000000: 千万, 100000000: 亿}
ordinals: {1: "一, 上", 2: "二, 下", 3: 三, 4: 四}
units: {day: "天, 日", week: "周, 星期", month: 月, quarter: "季度, 季", year: 年}
months: {1: 一月, 2: 二月, 3: 三月, 4: 四月, 5: 五月, 6: 六月, 7: 七月, 8: 八月, 9: 九月, 10: 十月, 11: 十一月, 12: 十二月}
years_ago: {0: 今年, 1: 去年, 2: 前年}
named_periods: {0 day: "今天, 今日", 1 day: "昨天, 昨日", 2 day: 前天, 0 year: "今年, 年初至今",
  1 year: 去年, 2 year: 前年, 2 month: "上上个月, 上上月", 2 week: 上上周}
named_shifts: {year: 同比}
zones: {Asia/Shanghai: "北京时间, 中国时间, 上海时间", Asia/Tokyo: "东京时间, 日本时间",
  America/New_York: "纽约时间, 美东时间", America/Los_Angeles: "太平洋时间, 美西时间", Europe/London: 伦敦时间}
zone_suffix: "时区, 时间"

dates:
  calendar:
    - '(?:{any_year} ?年? ?的?)?{month} ?月份?(?: ?{day} ?[日号](?:[到至-]{last_day}[日号])?)?'
    - '(?:{any_year} ?年? ?的?)?{month_name}份?(?: ?{day} ?[日号])?'
    - '(?:{any_year} ?年? ?的?)?{month}[到至-]{last_month}月份?'
    - '(?:{any_year} ?年? ?的?)?第?(?:{quarter_name}|{quarter})季度'
    - '{any_year} ?年? ?q{quarter}'
    - '(?:{any_year} ?年? ?的?)?{half_name}半年'
    - '{year} ?年度?'
    - '{any_year} ?年?度? ?的? ?全年'
  week: ['(?:{any_year} ?年? ?的?)?第 ?{week} ?周']
  current: ['(?:本|这个?|当){unit}']
  last: ['上一?个?{unit}']
  rolling: ['(?:最近|近|过去)的? ?{count} ?个?{unit}']
  ago: ['{count} ?个?{unit}前']
  all_time: ['全部时间', '所有时间', '有史以来']
  fiscal: ['{fiscal_year} ?财年(?: ?第?{quarter}季度)?', '{fiscal_year} ?财年 ?q{quarter}']
  fiscal_current: ['(?:本|这个?|当前)财(?P<unit>年|季)']
  fiscal_last: ['上一?个?财(?P<unit>年|季)']
  next: ['下一?个?(?P<unit>周|星期|月|季度)份?', '明(?P<unit>天|年)']
  coming: ['(?:未来|接下来|今后|往后)的? ?{count} ?个?{unit}']
  rest: ['(?:本|这个?|今)?(?P<unit>周|月|季度|年)(?:底|(?P<rest>剩余时间|剩下的时间))']
  previous: ['上一?期', '上一?个?周期', '前一?个?(?:周期|期)', '前 ?{count} ?个?(?P<unit>天|周|年)']
  shift: ['(?:去|上一?)(?P<unit>年)同期', '上个?{unit}同期']
  over: ['{named_shift}', '环比']

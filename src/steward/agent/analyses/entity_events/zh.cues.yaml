opening: 显示, 展示, 分析, 分析一下, 看一下, 看看, 做, 做个, 做一个, 做一下, 画, 画个, 画一个, 有多少
closing: 怎么样, 如何, 是多少, 情况
analysis: 分析, 模型, 图, 表, 报告
people: 客户, 用户, 顾客, 会员, 买家, 访客
split: 按, 按照, 各, 各个, 每个, 每一个, 不同
before_entity: 对, 把, 给
based_on: 按, 按照, 基于, 根据
minute: 分钟
hour: 小时, 个小时
day: 天, 日
week: 周, 个星期
month: 个月

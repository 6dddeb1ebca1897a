end_of: 截至, 截止, 截止到, 末, 底
start_of: 初
month_end: 月末, 月底
quarter_end: 季末, 季度末
year_end: 年末, 年底
now: 现在, 目前, 当前, 最新
last: 期末
first: 期初
average: 平均, 日均
highest: 最高, 最大
peak: 峰值
lowest: 最低, 最小
sum: 各日期累加, 按日期累加

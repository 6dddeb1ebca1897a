retention: 留存, 留存率, 留存曲线
# These ask for retention only after an age, as in 次月复购率.
repurchase: 复购, 复购率
cohort: 同期群, 队列分析
first_activity: 首购, 首单, 首次
new: 新
before_start: 从
after_start: 日, 周, 月, 年, 季度, 后, 同期群
before_age: 第
next_day: 次日
next_week: 次周
next_month: 次月

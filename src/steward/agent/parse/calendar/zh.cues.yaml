# See en.cues.yaml for what each entry means.
day_of_week: 星期几, 周几, 礼拜几
day_type: 是否周末
hour_of_day: 一天中的小时, 钟点, 几点
day_of_month: 每月几号, 几号
week_of_year: 周数, 周次, iso周
month_of_year: 一年中的月份
quarter_of_year: 一年中的季度
day_of_week_as_group: 星期几
hour_of_day_as_group: 小时
day_of_week_as_ranked: 星期几
hour_of_day_as_ranked: 小时
day_type_as_group: 工作日和周末, 周末和工作日
Monday: 每逢周一, 所有周一, 各周一
Tuesday: 每逢周二, 所有周二, 各周二
Wednesday: 每逢周三, 所有周三, 各周三
Thursday: 每逢周四, 所有周四, 各周四
Friday: 每逢周五, 所有周五, 各周五
Saturday: 每逢周六, 所有周六, 各周六
Sunday: 每逢周日, 所有周日, 各周日
Weekday: 工作日
Weekend: 周末
one_of_them: 上, 上个, 这, 这个, 本, 下, 下个

calendar_day_of_week: 星期几
calendar_day_type: 工作日或周末
calendar_hour_of_day: 小时
calendar_day_of_month: 每月几号
calendar_week_of_year: ISO 周
calendar_month_of_year: 一年中的月份
calendar_quarter_of_year: 一年中的季度
calendar_weekday: 工作日
calendar_weekend: 周末
calendar_values: "{name}的取值是 {first} 到 {last}。"
calendar_by: "{name}按{dates}计算，时区为 {zone}。"
calendar_together: 同一{name}的所有日期合并计算，出现次数多的，记录也会更多。
calendar_no_average: 每个{name}都合并了多个日期，对它们求平均会造成误解。请按{name}查询合计，或按{name}查询日均值。
calendar_no_share: 各{name}的日均值基于不同的日期，不能相加，因此没有占比。请按{name}查询合计的占比。
calendar_no_hour: 这些日期没有时刻，无法按小时计算。
calendar_not_here: "{name}只能用来拆分或筛选指标，或筛选明细。"
calendar_not_a_flow: "{name}不是每天各自记录的合计，不能按{part}合并日期。请按天、周或月查询。"
empty_periods_filled: 没有记录的{unit}，{name}计为 {value}。
empty_periods_beyond: 你能看到的{table}记录从 {first} 到 {last}。此范围以外的{unit}是未知而不是零，未计入。
empty_periods_left_out: 没有可显示记录的{unit}未列出，这不代表它为零。
dates_ahead: "{name}含有未来的日期，因此统计整个 {period}，包括尚未到来的日子。"
dates_ahead_cut: "{name}含有未来的日期，此处未计入。单独查询它即可包含这些日期。"
number_as_date: "{table}的日期是一个数字，而目录没有说明它的含义，所以我无法确定这些行的时间。数据管理员可以设置该列的 stored_as，例如 yyyymmdd 或 epoch_seconds。"

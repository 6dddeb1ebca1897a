series_days: 天
series_weeks: 周
series_months: 个月
series_quarters: 个季度
series_years: 年
series_which_measure: 我一次只分析一个指标。要分析哪一个？
series_which_group: 我一次只分析一条序列。要看哪个{name}，还是看总体？
series_total: 总体
series_no_rows: 在你可见且符合条件的行中没有{name}的历史数据，无法分析。
series_suppressed: 你的角色看不到过小的分组，{name}的历史因此缺失过多。请改用更长的周期，例如“按月”。
series_too_large: 结果的行数超过了上限。请缩短时间范围，或改用更长的周期，例如“按周”。
series_missing: 从{start}起数据似乎不完整：这些天的行数远少于平时，或者没有数据。
series_missing_notice: 警告：从{start}起数据似乎不完整。请先确认数据已加载，再使用这些数字。
series_zero: 某{unit}没有数据行时按零计。
series_unknown: 有{count}{units}没有数值，未计入。
series_actual: 实际值

series_starts_afresh: "{name}每{unit}重新累计，前后数值不可比。请对它所累计的指标提问。"

series_other_date: "{name}是时点值，按{field}划分只能得到当前数值，没有历史。请去掉这个日期再问。"

invalid_table: 没有名为“{name}”的表。
invalid_column: 没有名为“{name}”的列。
invalid_dimension: 没有名为“{name}”的维度。
invalid_metric: 没有名为“{name}”的指标。
invalid_join: 没有名为“{name}”的关联。
invalid_nearest: 最接近的是{names}。
invalid_measure: 度量只能是以下之一：metric、function 加 of，或 rows_of。
invalid_unit: "{name}无法换算成该单位。只有时长、重量等可以指定单位，金额按目录中的汇率换算。"
invalid_not_number: "{name}不是数值，无法求和或比较大小。"
invalid_not_text: "{name}不是文本，请给出不带引号的值。"
invalid_date_filter: "{name}是日期。请用 period 和 dated_by 限定，而不是用筛选条件。"
invalid_zone: “{zone}”不是时区。请给出如 Asia/Shanghai 的时区。
invalid_rows_or_measures: 查询只能有 measures 或 rows_of 之一。
invalid_ranking: 排名与查询不匹配。limit 至少为 1，排名依据和分组必须在查询之中。
invalid_value_count: 条件“{test}”的取值个数必须是 {count}。
invalid_no_value: 你能看到的数据中，没有{name}为“{value}”的行。
invalid_empty: 查询需要 measures、groups 或 rows_of。
invalid_fiscal: 查询的 fiscal 只用于按季度或按年。若要财年期间，请把 fiscal 写在 period 里。
invalid_span: "时间长度的 count 必须在 1 到 {limit} 之间。"
two_periods: 我不确定“{first}”和“{second}”是什么关系。请只说一个时间段，例如“2025年第一季度”或“4月到5月”，或在两个时间段之间加上“对比”。
period_links: 对比|到
own_conditions: 一个问题里的所有数字共用同一组条件。请分开提问。
excluded_what: 我无法确定后面的条件说的是要排除的部分，还是要保留的部分。如果只保留符合它的行，请把它放在前面，或用逗号隔开。
added_how: 我无法确定如何把它加到上一个问题里。请完整地提问，写明要包含或排除的全部内容。
own_period: 这可能同时需要“{name}”和另一个日期，而一个问题只能按一个日期计算。请只保留其中一个。
counted_when: 要统计哪些{name}？
counted_within: “{date}”在该时间段内的
counted_by_end: 截至该时间段末的全部

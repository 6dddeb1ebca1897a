warning_recounted: 警告：表连接使行重复，同一对象可能被多次计数。
warning_other_ids: 警告：查询用 {left} 匹配 {right}，但在数据目录中它们是不同对象的编号。
warning_unmatched_join: 警告：查询用 {left} 匹配 {right}，但两者几乎没有相同的值。
warning_untried_join: 警告：查询用 {left} 匹配 {right}。数据目录中没有这种连接，我也未能用数据验证。
warning_no_condition: 警告：查询把 {table} 的每一行与其他每一行都配了对。
warning_no_such_value: 警告：查询的条件用到了{name}“{value}”，但没有任何一行是这个值。
warning_own_number: 警告：查询在计算中用到了 {number}，它不是来自数据。请确认这是你的本意。
not_the_metric: 这不是数据目录中定义的{metric}：查询没有限定在该指标所统计的行。
withheld: 我没有显示该查询的结果，因为{reasons}。
withheld_unreadable: 我无法检查它
withheld_no_table: 它没有读取任何表
withheld_invented: 它用到的某个数字既不在数据中，也不在你的问题中
withheld_masked: 它用对你脱敏的列做了计算
withheld_hidden_rows: 它会把对你隐藏的行当作不存在
withheld_fan_out: 表连接使求和或求平均的行重复了
withheld_equal_values: 它把数值相同的不同行只算了一次
withheld_missing_filter: 它漏掉了指标定义中的一个条件
withheld_unknown_value: 它的条件用到了一个值，而你能看到的行中没有这样写的值
withheld_clock: 它按数据仓库的时钟计算日期，而那不是这里的今天
withheld_last_day: 它漏掉了最后一天的大部分时间
warning_summed_level: "注意：该查询可能把余额之类的存量按多个日期累加了，我无法用数据核实。"
warning_timed: "注意：该查询自行计算了{metric}，我无法核实它所取的日期和行是否符合目录中的定义。"
withheld_summed_level: 它把余额之类的存量按多个日期累加了
warning_any_version: "注意：{table}的一行有多个版本，而此查询没有按每行的日期选取当时的版本。"
withheld_kept_rows: 它计入了可能不应计入的行，例如已删除或测试用的行
warning_kept_rows: "注意：该查询也计入了{rows}。"

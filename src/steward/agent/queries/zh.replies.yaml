mandatory_applied: "数据目录规定 {table} 只统计满足 {condition} 的行。"
mandatory_left_out: "注意：数据目录规定 {table} 只统计满足 {condition} 的行。你的 SQL 按原样执行。"
mandatory_column: "此语句读取了 {table}.{column}，而目录正是按它把 {table} 的部分行排除在所有数字之外。结果为零并不表示没有这样的行。"
mandatory_hidden: "数据目录按你无权查看的数据限定{table}的范围，不加此限定数字会有误。请联系管理员。"
mandatory_broken: "数据目录限定了{table}中哪些行有效，但该条件已与表不符，数字会有误。请管理员运行 steward catalog check。"
mandatory_missed: "数据目录限定了{table}中哪些行有效，但我无法把它应用到这个查询。"
table_avoid: "{table} 不适用的情形：{text}"
pitfall: "使用 {name} 时请注意：{text}"
step_version: 使用了数据目录的第 {version} 版。
hidden_dates: 你对{table}的访问受日期限制，可能无法同样完整地覆盖这些周期。被隐藏的日期会被当作没有数据，变化因此会算错。请对比你能完整看到的周期。
not_a_date: "{name}不是日期，无法按它确定时间。"
date_has_no_change: "{name}是日期，无法计算它的变化量。"
mandatory_carried: "对 {parent} 的这一限定也排除了 {table} 中属于其余行的数据。"
both_or_either: "一行可能有多个{field}，“和”既可指同时具有，也可指任一。任一请用“或”，或者按{field}拆分。"
totals_no_metric: "你的权限只涵盖目录中的指标，而{name}不是指标。请改问某个指标，或请管理员定义它。"
totals_single_people: "你的权限只包含汇总数据，而{name}会指向单个人。请去掉它再问。"
totals_single_rows: "你的权限只涵盖汇总数字，而按{name}筛选会指向单条记录。请去掉这个条件再问。"
masks: "以下内容已对你脱敏：{names}。统计和查找都按你看到的值进行，而不是真实值。"
policy_small_groups: "{table}中少于 {size} 行的分组（如果有）不会显示。"
policy_hidden_columns: "{table}中对你隐藏的列未显示。"
policy_free_text: 自由文本中的个人信息已替换为其类型，例如 <EMAIL>。
policy_first_rows: 仅显示前 {count} 行。请添加筛选条件或汇总。
mask_in_some: "部分行{shown}"
mask_domain: 仅显示域名
mask_last4: 仅显示末四位
mask_year: 仅显示年份
mask_hash: 以代码代替
mask_redact: 不显示
mask_nullify: 不显示
mask_hidden: 不显示

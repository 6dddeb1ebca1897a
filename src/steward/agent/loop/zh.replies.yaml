attempt: 正在编写并检查查询（第{number}次尝试）…
cancelled_by_you: 已取消。
out_of_budget: 这个问题用完了允许的时间或 token。请拆成小问题，或请管理员调高 `model.budget`。
prose_in_scope: "{prose}（{scope}）"
which_reading: 我得到了几种理解，结果各不相同。你指的是哪一种？
one_reading: 我得到了一种理解，但无法确认。要运行吗？
reading: "{label}：{sql}"
step_voted: "{attempts}次独立尝试中有{votes}次得到这些值。"
step_chosen: 这是你选择的理解。
doubt_unknown_join: 警告：查询使用了数据目录中没有的表连接方式。
doubt_idle_join: 警告：查询连接了一张没有用到的表，可能会漏掉或重复一些行。
doubt_window: 警告：查询的结束日期与你的时间段不一致。
doubt_dropped: 警告：问题中的某个值或数字没有出现在查询中。
doubt_empty: 查询的条件可能过窄。
step_sent_back: 第{attempt}次尝试被检查退回：{check}。

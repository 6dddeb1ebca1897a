attempt: 正在编写并检查查询（第{number}次尝试）…
cancelled_by_you: 已取消。
out_of_budget: 这个问题用完了允许的时间或 token。请拆成小问题，或请管理员调高 `model.budget`。
which_reading: 我得到了几种理解，结果各不相同。你指的是哪一种？
one_reading: 我得到了一种理解，但无法确认。要运行吗？
reading: "{label}：{sql}"
step_voted: "{attempts}次独立尝试中有{votes}次得到这些值。"
step_chosen: 这是你选择的理解。
step_sent_back: 第{attempt}次尝试被检查退回：{check}。
in_scope: "（{scope}）"
reading_model_sql: 模型编写的 SQL：{about}
confirm: 在做任何更改之前，请确认：{tasks}。
confirm_yes: 确认执行
sql_in_task: 任务中只能包含上一个回答的 SQL。请先查询该结果。
attempts_disagree: 几次尝试的结果不一致，因此不予显示。请把问题说得更具体一些。
model_failed: 我无法回答这个问题。{why}
why_no_task: 模型的理解无法在这份数据上执行。
why_no_sql: 模型编写的 SQL 无法运行。
why_no_command: 这里不能保存或更改任何内容。请你自己发一条消息。
why_bad_reply: 模型的回复无法使用（{problem}）。
why_out_of_steps: 模型在允许的步数内没有得出答案。请拆成小问题再试。
why_unfit_text: 模型的回复中含有结果无法证实的数字或链接。
why_gave_up: 模型无法用你能看到的数据回答这个问题。
part_done: 你的消息中有一部分已完成。
nothing_stored: 没有保存、定时或更改任何内容。
nothing_kept: 没有为以后的回答记住任何内容。
reading_by_documents: 关于文档的问题

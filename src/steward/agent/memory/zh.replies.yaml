correction_once: 只改了这一次的回答，因为这类改动不能存为规则。
correction_partly_once: 其余改动只用于这一次的回答。
correction_not_kept: 只改了这一次的回答，没有记住任何内容。
correction_personal: 只改了这一次的回答，因为我不在记忆中保存个人数据。
correction_same: 这与之前的回答相同，所以没有任何改动。
correction_no_effect: 它不适用于上一个回答。
correction_not_redone: 我无法据此回答上一个问题。
correction_of_what: 请说明是哪个指标。
correction_empty: 更正需要给出更正后的任务或筛选条件。
correction_widens: 更正只能从指标中排除数据。要计入更多数据，请删除排除它们的记忆，或修改数据目录中的定义。
correction_combination: 规则可以排除满足某一个条件的行，也可以逐项排除。它不能只排除同时满足多个条件的行，也不能只排除某个时间段的行。
correction_alternatives: 规则不能保留满足两个不同条件之一的行。请说明应该排除哪些行。
correction_which_rows: 我不确定“{words}”指的是哪些行。
correction_or_complaint: 我不确定这是问题所在还是规则。请说明应该怎样，例如“它应该不含……”。
correction_offers: 如果不需要记住，请说“{once}”；要提交给数据团队，请说“{everyone}”。
correction_offer_once: 仅此一次
correction_offer_everyone: 提议给所有人
correction_undone: 它只用于本次对话，我已不再记住它。
correction_restored: 被它替换的内容已恢复。
correction_proposed: 已提交给数据团队（记忆 {ids}）。批准之前，它不会用于其他人。
correction_none: 这里没有你刚保存的记忆。更早的记忆可以在你的记忆列表中删除。
correction_rerun: 没有保存任何内容，因为这是在重复别人的消息。
correction_note_guides: 已修改这次的回答，并把你的话存为备注。它供模型参考，但不是规则。
correction_note_idle: 已存为给模型和数据团队的备注。它没有改变回答。
definition_unsaid: 你没有用过“{name}”这个词。
definition_bad_name: 名称最多 {limit} 个词，且不能只是常用词或数字。
reading_correction: 更正：{change}
reading_correction_rows: 只计入{conditions}的数据
verified_task_own: 沿用了你确认过的理解（记忆 {id}）。
verified_task_shared: 沿用了已批准的理解（记忆 {id}）。
shared_rule_closed: "一条已批准的规则按你无权查看的数据限定了{name}。不应用它，得到的数字会与他人不同。可以请管理员扩大你的权限。"

analysis_cannot_use: 这项分析无法使用{parts}。请去掉它，或另外提问。

analysis_unfit_kind: "{name}{kind}，而这项分析按单条记录计算。你可以按维度查看{name}，或询问它为何变化。"
analysis_kind_level: "基于时点值，不同日期不能相加"
analysis_kind_active: "统计的是在两个日期之间持续有效的记录"
analysis_kind_window: "涵盖此前的一段滚动窗口"
analysis_kind_average: "是多个周期的平均值"
analysis_kind_offset: "取用较早时间的数值"
analysis_kind_first: "只统计首次发生的记录"
analysis_kind_conversion: "取决于每条记录之后发生的事"
analysis_kind_among: "只限于另一个指标所统计的对象"

analysis_set_needs_period: "这组对象随周期而变。请为它单独指定时间段，或去掉时间段。"
not_for_agents: 智能体只能读取数据和对回答给出反馈。如需保存、定时发送或删除，须由本人在聊天或控制台中提出。
agent_sql_unsound: 语句已运行，但检查发现其数字可能有误。请先按警告修正，再引用这些数字。
agent_sql_false_zero: 结果未予显示。结果为零或为空，而此语句询问的行可能已被目录排除，因此该结果可能不实。

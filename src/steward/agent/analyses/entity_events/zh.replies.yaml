journey_who: 要跟踪哪类对象？
journey_nobody: 在带日期的数据中没有找到会重复出现的标识，因此没有可跟踪的对象。管理员可以在目录的 `entities` 中指定。
journey_no_entity: 在你可见的数据中没有名为“{name}”的对象。
journey_no_event: 在你可见的数据中没有名为“{name}”的事件。
journey_not_a_date: "{name}不是日期，不能作为步骤。"
journey_no_rows: "{name}是公式，没有自己的记录。请指定它的某个组成部分。"
journey_one_split: 这项分析只能按一种方式拆分。请一次只问一部分。
journey_can_use: "可以使用{names}。"
journey_totals_only: 你只能查看{table}的汇总值，而这项分析需要逐个跟踪其中的对象。
journey_too_many: 结果超过 {limit} 行。请缩短时间段，或按取值更少的字段拆分。
journey_told_apart: "{who}按 {column} 区分；缺少该值或日期的行不计入。"
journey_few: "少于 {count} 个的分组仍列在表中，但比率不稳定，不单独指出。"
journey_extremes: "按{split}看，{high}最高（{high_rate}），{low}最低（{low_rate}）。"
journey_chart_cut: "{title}（{total} 个中的 {shown} 个）"
journey_thin: "{day}之后记录明显变少，此后的数据看起来不完整。"

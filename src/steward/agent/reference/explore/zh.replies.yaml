keywords_only: 这个问题没有可用的向量模型，所以只按关键词匹配。
explore_found: 在你能看到的表中，与“{topic}”最相关的是：
explore_alike: 你能看到的表都没有提到“{topic}”。含义最接近的是：
explore_none: 在你能看到的数据中，没有找到与“{topic}”有关的内容。
explore_all: 你能看到的表：
explore_most_used: 你能看到的表很多，可以问“哪张表有……？”来查找。按使用情况排在前面的是：
explore_table: "- {name}"
explore_about: "：{text}"
explore_columns: （字段：{names}）
explore_behind: （指标{names}来自这张表）
explore_holds: （{names}中有这个值）
explore_avoid: "  不适用的情况：{text}"
explore_remarked: 提到“{topic}”的负责人和注意事项：
explore_owned: "- {name}：负责人是 {text}"
explore_pitfall: "- {name}：{text}"
explore_ask: 关于“{topic}”，你可以询问{metrics}。
explore_split: 可以按{dimensions}拆分和筛选。
explore_tables: 相关的表：{names}。
explore_book: "{name}：{text}"
explore_experts: 可以请教：{names}。
explore_recipes: 已保存的配方：{names}。
explore_areas: 想了解某个领域，可以问“关于……我能问什么？”：{names}。
help_metrics: 你可以询问{metrics}。
which_of_many: 可能有很多表符合这些词。你指的是 {table} 吗？如果不是，请连同模式名写出表名。
explore_reading_tables: 数据表
explore_reading_questions: 可以问的问题
explore_reading_on: "关于“{topic}”的{name}"

units_unknown: 我不认识单位“{unit}”。可以用 USD、cents、percent、minutes、kg、km 等单位。
units_not_stated: 目录没有说明{name}的单位，无法与以{unit}计的数字比较。请按存储时的单位给出数字。
units_misfit: "{name}的单位是{own}，无法与以{unit}计的数字比较。换成{own}是多少？"
units_converted: 已将{before}换算为{after}。
units_bare_whole: "{name}以{unit}存储，我把{number}理解为整数单位的数值。"
units_bare_percent: "{name}是 0 到 1 之间的比例，我把{number}理解为百分数。"
units_bare_which: 数据中{name}的单位是{unit}。你指的是哪个数字？
units_fraction: "{name}的值都不超过 1，我把它当作比例。"
units_is_money: "{name}是金额，无法与以{unit}计的数字比较。"
units_length_of_what: "“{length}”指的是什么时长？请指明保存该时长的列，或指定一个时间段。"
units_last: 最近{length}

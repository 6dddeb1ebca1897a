no_values: 没有找到你可见的值
empty_masked: "部分记录的{names}对你已脱敏，因此这不代表没有数据。"
empty_window: "窗口截至{day}，其中没有任何一天有符合条件的数据。"

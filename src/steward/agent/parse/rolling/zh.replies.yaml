moving_average_length: "按多长时间计算？例如可以问 7 天或 3 个月移动平均。"
rolling_of_what: "我无法确定“{text}”针对哪个数值。请把它紧挨着一个指标。"

only_plain_metrics: "这个指标是时点值、滚动窗口、偏移值，或依赖其他指标的记录，我无法对它这样计算。"
series_too_long: "这超过了 {limit} 个周期。请缩短时间范围，或使用更大的时间粒度。"

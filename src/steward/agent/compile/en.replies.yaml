only_plain_metrics: "I can't do that for a metric that is a level, a window or an offset, or that rests on other metrics' rows."
series_too_long: "That is more than {limit} periods. Ask for a shorter time, or a longer step."

flow_as_of: "{name}是一段时间内累积的数值，而不是某个日期的存量。你指的是哪一种？"
flow_until: "截至{day}的全部"
flow_within: "仅{period}"
level_and_flow: "其中一部分是某个日期的存量，另一部分是一段时间内累积的数值。请指定时间段，例如“3月”，存量将取期末值。"

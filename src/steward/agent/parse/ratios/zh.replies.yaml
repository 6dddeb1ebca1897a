ratio_average_how: "你指的是{name}的哪种平均值？它取决于周期的长度。"
ratio_average_of: "每{unit}数值的平均"
ratio_average_none: "不取平均，整个期间的数值"
average_per_group: "有记录的每{group}平均{name}"

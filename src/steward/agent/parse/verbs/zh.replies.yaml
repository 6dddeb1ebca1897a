verb_which_date: "“{verb}”按哪个日期计？"
verb_has_no_date: "{table}中没有记录“{verb}”时间的日期。要按{date}计吗？"
verb_dated_by: "“{verb}”的时间按{date}计。"
verb_not_dated: "时间范围按{date}计，而不是按“{verb}”的时间。"

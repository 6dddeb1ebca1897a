courtesy: "请问#, #呢, #吗"

currencies_split: 金额的币种有{currencies}，因此按币种分开计算。
currencies_which: 金额的币种有{currencies}，不能相加或比较。要看哪个币种？
currencies_left_out: 未包含{currencies}的金额。
currencies_other: 这些金额的币种是{currencies}，无法与以{unit}计的数字比较。
currencies_cannot: 金额的币种有{currencies}，而这些指标没有共同的币种列可用来区分。请一次只问一个指标，或在目录中配置汇率表。
currencies_unseen: 根据你可见的数据，无法确定每笔{name}的币种是否相同，因此不能相加或比较。
currencies_no_rate: 部分{currencies}的金额在{table}中没有唯一的汇率，无法换算为{own}。请排除这些金额、改问其他日期，或补充汇率。
currencies_converted: 金额已按{table}中的汇率换算为{own}。
currencies_converted_by_date: 金额已按{table}中每行日期当天或之前最近的汇率换算为{own}。
currencies_none: 未注明币种
currencies_blank: 空白币种
currencies_some: 其他币种
withheld_currencies: 它把不同币种的金额相加或比较
currencies_no_cents: "警告：{currencies}的最小单位不是百分之一，但其金额也按百分之一换算了。如果该列存的是各币种的最小单位，请在目录中设置 `unit: minor units`。"
currencies_in_formula: "{name}的各组成部分币种不同，无法合并计算。请分别询问，或在目录中配置汇率表。"

not_yet: “{text}”还没有到，所以没有数据。想看未来的情况，可以让我做预测。
understood_so_far: 其余部分我理解为：{reading}。
holds_no_numbers: "{name} 这一列存的不是数字，无法求和。如果它应该是数字，请先清理其中的值，再重新导入数据。"

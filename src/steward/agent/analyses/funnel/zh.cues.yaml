funnel: 漏斗, 转化漏斗, 销售漏斗
drop_off: 哪一步流失最多, 在哪一步流失最多, 哪个环节流失最多, 在哪个环节流失最多, 用户在哪一步流失最多, 用户在哪个环节流失最多
conversion: 转化, 转化率
first_step: 从
onward: 再, 然后
span: 到, 至, 再到
joining: 、, 和
before_window: 窗口期, 窗口期为
before_window_word: 在
window: 内, 之内, 以内, 窗口, 窗口期, 的窗口期
no_window: 不限时, 不限时间
any_order: 不限顺序, 任意顺序

thanks: 谢谢, 谢谢你, 多谢, 感谢, 辛苦了
greeting: 你好, 您好, 早上好, 下午好, 晚上好
choosing: 我, 要, 是, 的

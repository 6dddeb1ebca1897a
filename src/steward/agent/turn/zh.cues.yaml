thanks: 谢谢, 谢谢你, 多谢, 感谢, 辛苦了
greeting: 你好, 您好, 早上好, 下午好, 晚上好
choosing: 我, 要, 是, 的
to_a_colleague: 跟我说, 和我说
long_work: 为什么, 原因, 异常, 预测, 影响, 实验, 漏斗, 留存, 分层, 看板, 深入, 深度, 运行

thanks: 谢谢, 谢谢你, 多谢, 感谢, 辛苦了
greeting: 你好, 您好, 早上好, 下午好, 晚上好
declining: 不, 否, 不要, 不用, 不用了, 不了, 不是, 都不是, 取消, 算了, 先不要
choosing: 我, 要, 是, 的
to_a_colleague: 跟我说, 和我说
long_work: 为什么, 原因, 异常, 预测, 影响, 实验, 漏斗, 留存, 分层, 看板, 深入, 深度, 运行
no_write: 看板, 仪表板, 提醒, 告警, 订阅, 配方, 报告
edit_of_answer: 移除, 修改, 更新

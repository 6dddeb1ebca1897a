tiers: 分层, 价值分层
segments: 分群, 分级, 细分, 层级, 价值分群, 价值分级, 价值细分
before_tiers: 做, 进行
key_figures: 关键指标, 核心指标, 主要指标
repeat_rate: 复购率
revalue: 基于

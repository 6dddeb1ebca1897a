forecast: 预测, 预测值, 预估, 预计
expected: 会是多少, 会有多少, 会达到多少, 将是多少, 将达到多少, 会怎么样
be: 会是, 会有, 会达到, 将达到, 能达到

ets: 用ets, 使用ets, 用ets模型
boosting: 用梯度提升, 使用梯度提升, 用xgboost, 使用xgboost
seasonal_naive: 用季节性朴素法, 使用季节性朴素法
prophet: 用prophet, 使用prophet, 用prophet模型
lstm: 用lstm, 使用lstm, 用lstm模型

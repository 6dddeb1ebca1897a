test: a/b测试, ab测试, a/b实验, ab实验, 实验, 试验
significant: 是否显著, 显著吗, 显著性, 显著差异, 是否有显著差异, 有没有显著差异, 有显著差异
results: 结果, 分析, 评估, 测试, 测试结果
compare: 更好, 更差, 胜出, 效果, 哪个更好, 哪组更好, 哪个版本更好
verb: 提升, 提高, 降低, 是否提升, 是否提高, 是否降低, 有没有提升, 有没有提高
rate: 率

control_before: 对照组是, 对照组为, 比
control_after: 为对照, 为对照组, 作为对照, 作为对照组, 是对照组
control_opening: 以

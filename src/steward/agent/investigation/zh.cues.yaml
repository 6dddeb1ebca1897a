# See en.cues.yaml for what each list means.
investigate: 深入分析, 深度分析, 详细分析, 深挖, 调查
advice: >-
  怎么办, 该怎么办, 应该怎么办, 我们该怎么办, 我们应该怎么办, 该怎么做, 应该怎么做, 我们该怎么做, 我们应该怎么做, 如何应对, 该如何应对,
  如何改善, 有什么建议, 给出建议, 并给出建议
run: 执行, 开始, 运行, 批准, 同意, 好, 好的, 是, 是的, 可以
run_plan: 执行计划, 运行计划, 批准计划
cancel: 取消, 算了
cancel_plan: 取消计划
remove: 跳过, 去掉, 删除, 不要, 不看
add: 加上, 恢复, 再看
step: 第, 步

# See en.cues.yaml for what each list means.
opening: 不对, 错了, 记住, 以后, 今后, 从现在起, 所以, 另外, 注意, 规则
once: 仅此一次, 只此一次, 就这一次, 只这一次, 仅这一次
everyone: 提议给所有人, 建议给所有人, 推荐给所有人

leave_out: 不含, 不包括, 不包含, 不算, 排除, 剔除, 去掉
count: 包括, 包含, 含, 计算, 算上, 算, 统计
left_out: 不计入, 不算作, 不算入, 被排除
counted: 计入, 算入
modal: 应该, 应当, 必须, 需要, 应
negation: 不, 别
auxiliary: 要
only: 只, 仅
speaker: 我们, 你
we: 我们
"and": 和, 与, 及, 以及, 、
"or": 或, 或者
lacks: 少了, 漏了, 缺少, 漏掉了
is_lacking: 漏了, 漏掉了, 不见了
last_answer: 它, 这个, 这个数, 这个指标

instead: 我是说, 我指的是, 我要的是, 应该是, 应该用, 改用, 改成

naming: 我说的, 我所说的
i_mean: 是
means: 指的是, 是指, 就是, 的意思是, 表示, 代表, 定义为, 定义是, 的定义为, 的定义是
is: 是, 指
question_word: 什么, 啥, 什么呢, 吗, 多少

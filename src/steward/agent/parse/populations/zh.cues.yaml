plain_nouns: 客户, 顾客, 用户

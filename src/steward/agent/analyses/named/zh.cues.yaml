saved_query: 已保存的查询, 保存的查询
run: 运行, 打开

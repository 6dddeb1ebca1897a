is_saved_query: 这来自已保存的查询“{name}”。

include: 包括, 包含
leave_out: 不包括, 不包含, 不含, 排除
deleted_rows: 已删除, 已删除的, 删除的
test_rows: 测试, 测试的
void_rows: 作废, 已作废, 作废的, 已作废的
span: 离职, 已离职, 已离职的
versions: 历史版本
ones: 数据, 记录
